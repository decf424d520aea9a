// client.d.ts is written by hand. This fails when it and the JSDoc of client.js drift apart.
import type * as Declared from "tablewire-client";
import type * as Real from "./real-client.js";

type Differing<A, B> = Exclude<keyof A, keyof B> | Exclude<keyof B, keyof A>;
type None<_Names extends never> = true;
type Last<F extends (...args: never[]) => unknown> =
  Required<Parameters<F>> extends [...unknown[], infer Options] ? Options : never;

export type Checks = [
  None<Differing<typeof Real, typeof Declared>>,
  None<Differing<Real.Table, Declared.Table>>,
  None<Differing<Real.TablewireError, Declared.TablewireError>>,
  None<Differing<Real.Options, Declared.Options>>,
  None<Differing<Last<Real.Table["act"]>, Declared.ActOptions>>,
  None<Differing<Last<Real.Table["odds"]>, Declared.OddsOptions>>,
  None<Differing<Last<Real.Table["recap"]>, Declared.RecapOptions & { format: string }>>,
  None<Differing<Real.Ack, Declared.Ack>>,
  None<Differing<Real.Waiting, Declared.Waiting>>,
  None<Differing<Real.Recovered, Declared.Recovered>>,
  None<Differing<Real.Snapshot, Declared.Snapshot>>,
  None<Differing<Real.Odds, Declared.Odds>>,
  None<Differing<Real.Chances, Declared.Chances>>,
  None<Differing<Real.Fight, Declared.Fight>>,
];
