// Tells the typings of the module's own settings, flags and hooks.

import type { TableEvent } from "../../client-stub/tablewire/web/client.js";
import type { Card } from "../../client-stub/tablewire/web/foundry/chat.js";
import type { Progress } from "../../client-stub/tablewire/web/foundry/combat.js";
import type { Place, Seats } from "../../client-stub/tablewire/web/foundry/settings.js";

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
  }

  interface FlagConfig {
    Actor: { tablewire: { statuses: string[] } };
    Combat: { tablewire: { progress: Progress } };
    ChatMessage: { tablewire: { card: Card } };
  }

  namespace Hooks {
    interface HookConfig {
      "tablewire.change": () => void;
      "tablewire.historyReplaced": () => void;
      "tablewire.event": (event: TableEvent) => void;
    }
  }
}
