import type { Item } from '../../base/items.ts';
import type { Modules } from '../../core/index.ts';
import type { FactsOf } from '../../params/index.ts';
import type { Bundled, Known, Literal, ParamsOf, ServiceOf } from './known.ts';

type None = Record<never, never>;
/** The condition makes editors and messages show the keys, instead of how they were derived. */
type Flat<T> = T extends unknown ? { [Key in keyof T]: T[Key] } : never;

/** An option that was copied with another `field` has that one. */
type DeclaredField<P> = P extends { field: infer Field } ? Field : FactsOf<P>['field'];

/** The server's name for the field that an option sets. A relation and a survey have paths of their own instead. */
type FieldOf<P, Name> = [FactsOf<P>['stored']] extends [never]
  ? never
  : Exclude<DeclaredField<P> extends undefined ? Name : Literal<DeclaredField<P>>, 'survey_spec'>;

/** The server gives variables as JSON or YAML text, in every kind of object. */
type Stored<P, Field> = Field extends 'variables' | 'extra_vars' | 'source_vars' ? string : FactsOf<P>['stored'];

type FieldsOf<P> = {
  -readonly [Name in keyof P as FieldOf<P[Name], Name> & string]: Stored<P[Name], FieldOf<P[Name], Name>>;
};

/** As the catalogue spells it: `hosts`, or `eda:projects` outside the controller. */
type EndpointOf<M, Path = Literal<Known<M, 'endpoint'>>> = Path extends `${string}:${string}`
  ? Path
  : ServiceOf<M> extends 'controller'
    ? Path
    : `${ServiceOf<M>}:${Path & string}`;

type EndpointsIn<M> = { [Name in keyof M]: EndpointOf<M[Name]> | keyof Known<M[Name], 'rows', None> }[keyof M];

type At<Rows, Endpoint> = Endpoint extends keyof Rows ? Rows[Endpoint] : None;

/** The fields of a module's options, and over them those that it declares in `rows`. */
type RowOf<M, Endpoint, Declared = At<Known<M, 'rows', None>, Endpoint>> =
  Endpoint extends EndpointOf<M>
    ? Flat<Item & Omit<FieldsOf<ParamsOf<M>>, keyof Declared> & Declared>
    : Endpoint extends keyof Known<M, 'rows', None>
      ? Flat<Item & Declared>
      : never;

type RowIn<M, Endpoint> = { [Name in keyof M]: RowOf<M[Name], Endpoint> }[keyof M];

/** The endpoints whose rows have a type. */
export type Endpoints<Own extends Modules = None> = (EndpointsIn<Bundled> | EndpointsIn<Own>) & string;

/** An object of an endpoint as the server gives it. A field that no module declares is `unknown`. */
export type Row<Endpoint extends string, Own extends Modules = None> =
  Endpoint extends EndpointsIn<Bundled>
    ? RowIn<Bundled, Endpoint>
    : Endpoint extends EndpointsIn<Own>
      ? RowIn<Own, Endpoint>
      : Item;
