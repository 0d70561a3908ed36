// How each type of the stack is liked.
import type { Config, Ref, TypeConfig } from "../schema.js";
import { parse } from "./attempt.js";
import { call } from "./service.js";
import { meta } from "./settings.js";

export type Rules = Pick<TypeConfig, "reactions" | "weights"> & Partial<TypeConfig>;

let config: Config | undefined;
let loading: Promise<void> | undefined;

/** The page's copy serves until the stack has answered. */
export const knownConfig = (): Config | undefined => (config ??= parse(meta("config")));

export function loadConfig(): Promise<void> {
  loading ??= call<Config>("config").then(
    (answer) => {
      config = answer;
    },
    (error) => {
      loading = undefined;
      throw error;
    },
  );
  return loading;
}

/** A type that the stack does not have is a plain heart, whose press says so. */
export const rulesOf = (type: string): Rules =>
  knownConfig()?.types.includes(type) ? (config as Config).by_type[type] : { reactions: ["like"], weights: { like: 1 } };

/** One item that the service would refuse must not spoil the read that it shares. */
export const isValid = ({ type, item }: Ref): boolean =>
  /^[^\p{Cc}\p{Cs}]+$/u.test(item) && new Blob([item]).size <= 256 && (config?.types.includes(type) ?? true);
