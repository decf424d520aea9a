// The game that both peers play. A character holds what one of Tablewire's default game does.

export const TARGET = "hero-1";
export const FULL_HEALTH = 5;
export const GM = "0";

/** Seat "0" is the GM's, and each other seat owns a hero. */
export function cast({ clients, characters }) {
  const all = {};
  for (let number = 1; number <= characters; number++) {
    const hero = number === 1 || number < clients;
    all[`${hero ? "hero" : "goblin"}-${number}`] = {
      name: `${hero ? "Hero" : "Goblin"} ${number}`,
      owner: number < clients ? String(number) : "",
      externalId: "",
      visibility: "full",
      status: "up",
      healthWord: "unhurt",
      health: FULL_HEALTH,
      maxHealth: FULL_HEALTH,
      tempHealth: 0,
      energy: 3,
      maxEnergy: 3,
      tempEnergy: 0,
      closerToDeath: 0,
      heroPoints: 0,
      rations: 0,
      daysUnfed: 0,
      diesAtZero: false,
      shortRestDay: 0,
      nightRestDay: 0,
      mealDay: 0,
      conditions: [],
      skills: {},
      gear: {},
    };
  }
  return all;
}

/** Give the characters that the args name, or null if this seat may not send them. */
export function targetsOf(args, seat, find) {
  const { targets, amount } = args ?? {};
  if (!Number.isInteger(amount) || amount < 0 || amount > 1_000_000) return null;
  if (!Array.isArray(targets) || targets.length === 0) return null;
  const found = targets.map((id) => (typeof id === "string" ? find(id) : undefined));
  const allowed = (who) => who && who.status !== "dead" && (seat === GM || who.owner === seat);
  return found.every(allowed) ? found : null;
}

export const actions = {
  damage(who, amount) {
    const absorbed = Math.min(who.tempHealth, amount);
    who.tempHealth -= absorbed;
    setHealth(who, Math.max(0, who.health - amount + absorbed));
  },
  heal(who, amount) {
    setHealth(who, Math.min(who.maxHealth, who.health + amount));
  },
};

function setHealth(who, health) {
  who.health = health;
  who.status = health > 0 ? "up" : "dying";
  if (health === 0) who.healthWord = "down";
  else if (health === who.maxHealth) who.healthWord = "unhurt";
  else who.healthWord = health * 2 > who.maxHealth ? "hurt" : "badly_hurt";
}
