// Defines <like-button>, and tells TypeScript what React 19 lets it take.
import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { LikeButton, LikeChange, LikeError } from "./element/index.js";

export * from "./element/index.js";
export type { Config, Count } from "./schema.js";

interface LikeButtonProps extends DetailedHTMLProps<HTMLAttributes<LikeButton>, LikeButton> {
  type?: string;
  /** By default, the path of the page's canonical address. */
  item?: string;
  live?: boolean;
  /** The item's entry from a read of counts, as JSON. */
  state?: string;
  "onlike-change"?: (event: CustomEvent<LikeChange>) => void;
  "onlike-error"?: (event: CustomEvent<LikeError>) => void;
}

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "like-button": LikeButtonProps;
    }
  }
}
