/** @jsxImportSource preact */
import type { VNode } from "preact";
import { ago, dateAndTime } from "../words.js";

export const Ago = ({ at }: { at: string }): VNode => (
  <time dateTime={at} title={dateAndTime(at)}>
    {ago(at)}
  </time>
);

export const When = ({ at }: { at: string }): VNode => <time dateTime={at}>{dateAndTime(at)}</time>;
