/** The line to the hub, and ways for a test to break this tab's lines. */

const RealSocket = WebSocket;
const answers = new Map();
const toTablewire = new Set();
let [hub, asked] = [null, 0];

export const faults = {
  /** Tablewire is out of reach. */
  isCut: false,
  /** What this tab asks of Foundry from now on is lost, as if it were about to crash. */
  isStalled: false,
  cut() {
    faults.isCut = true;
    for (const socket of toTablewire) socket.close();
  },
};

globalThis.WebSocket = class extends RealSocket {
  constructor(address) {
    super(faults.isCut ? `ws://${location.host}/nowhere` : address);
    toTablewire.add(this);
  }
};

/** Resolves with the world as it is. `hear` is given each change after that. */
export function joinHub(user, hear) {
  hub = new RealSocket(`${location.origin.replace("http", "ws")}/hub/${user}`);
  return new Promise((resolve) => {
    hub.onmessage = ({ data }) => {
      const frame = JSON.parse(data);
      if (frame.op === "world") resolve(frame.documents);
      else if (frame.op === "answer") answers.get(frame.id)(frame.error);
      else hear(frame);
    };
  });
}

/** Like Foundry, this resolves only after the change has come back and its hooks have run. */
export async function ask(request) {
  const id = ++asked;
  if (!faults.isStalled) hub.send(JSON.stringify({ ...request, id }));
  const error = await new Promise((resolve) => answers.set(id, resolve));
  if (error) throw new Error(error);
}
