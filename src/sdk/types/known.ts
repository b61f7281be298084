// What the compiler knows of the modules. The other files of this folder derive the SDK's types from it.
// A user's declaration files cannot name a type that one of our files exports and the package does not, while they spell
// out one that is not exported at all. That is why small types such as `None` are repeated and not shared.
import type { modules } from '../../../modules/index.ts';
import type { Module } from '../../core/index.ts';
import type { Params } from '../../params/index.ts';

export type Bundled = typeof modules;

/** One of the things that a module's type keeps of its declaration. A plain `Module` keeps none, and gives `Otherwise`. */
export type Known<M, Key extends string, Otherwise = never> =
  M extends Module<infer _ extends Params, infer Kept> ? (Key extends keyof Kept ? Kept[Key] : Otherwise) : Otherwise;

/** Gives `never` for a name that is only known to be some text. */
export type Literal<Name> = Name extends string ? (string extends Name ? never : Name) : never;

/** The API that has a module's objects, such as `controller` or `eda`. */
export type ServiceOf<M> =
  Known<M, 'endpoint', ''> extends `${infer Service}:${string}`
    ? Service
    : string extends Known<M, 'service', string>
      ? 'controller'
      : Known<M, 'service'> & string;

export type ParamsOf<M> = M extends { params: infer P } ? P : never;
