// Tells the typings of the module's own settings, flags and hooks.

import type { TableEvent } from "../../client-stub/tablewire/web/client.js";
import type { Card } from "../../client-stub/tablewire/web/foundry/chat.js";
import type { Progress } from "../../client-stub/tablewire/web/foundry/progress.js";
import type { Former, Place, Seats } from "../../client-stub/tablewire/web/foundry/settings.js";
import type { Pairing } from "../../client-stub/tablewire/web/tabletop/clock.js";

declare module "@league-of-foundry-developers/foundry-vtt-types/configuration" {
  interface AssumeHookRan {
    ready: never;
  }

  interface RequiredModules {
    tablewire: true;
  }

  interface SettingConfig {
    "tablewire.links": Record<string, string | undefined>;
    "tablewire.place": Place;
    "tablewire.seats": Seats;
    "tablewire.posted": number;
    "tablewire.postedAt": string;
    "tablewire.fighting": boolean;
    "tablewire.barPath": string;
    "tablewire.bases": Record<string, string>;
    "tablewire.worldTime": boolean;
    "tablewire.clock": { pairing?: Pairing | null };
    "tablewire.formerRooms": Former[];
  }

  interface FlagConfig {
    Actor: { tablewire: { statuses: string[] } };
    Combat: {
      tablewire: { progress: Progress; rooms: Record<string, Progress>; rolled: string[] };
    };
    ChatMessage: { tablewire: { card: Card } };
  }

  namespace Hooks {
    interface HookConfig {
      "tablewire.change": () => void;
      "tablewire.historyReplaced": () => void;
      "tablewire.refused": () => void;
      "tablewire.event": (event: TableEvent) => void;
    }
  }
}
