import {
  ApiError,
  type Args,
  assignmentsAt,
  type Catalog,
  catalogOf,
  DEFINITIONS,
  dig,
  type Fields,
  type Grantee,
  InputError,
  type Item,
  isMap,
  type Kind,
  kindAssigned,
  type Module,
  modelOf,
  NoServiceError,
  NotFoundError,
  nameOf,
  type Param,
  p,
  type Ref,
  type Result,
  roleMirrored,
  setsAuditorFlag,
  type TowerModule,
  withoutService,
  wordsOf,
} from '../../src/kit.ts';
import { type Role, roleOn } from './roles.ts';

/** A reference whose kind the role definition decides. The platform's modules also write `{object_id: 7}` for one. */
function assignedObject(
  help: string,
): Param<
  string | number | object,
  Ref | null,
  { stored: unknown; field: undefined; alias: never; default: undefined }
> {
  const ref = { ...p.ref('', { help }), assigned: true };
  return {
    ...ref,
    decode: (value, place) =>
      isMap(value) && (value.object_id || value.object_ansible_id) ? value : ref.decode(value, place),
  };
}

const OBJECT_OPTIONS = ['object', 'objects', 'object_id', 'object_ansible_id'] as const;

export const assignment = {
  role_definition: p.ref(DEFINITIONS, { required: true, help: 'The role definition to grant.' }),
  object: assignedObject(
    'Object to grant the role on. Its kind is the content_type of the role. Leave it out for a system-wide role.',
  ),
  objects: {
    ...p.list(assignedObject('One object.'), {
      aliases: ['object_ids', 'assignment_objects'],
      help: 'Several objects to grant the role on, instead of object.',
    }),
    assigned: true,
  },
  object_id: p.integer({ help: 'Id of the object to grant the role on, instead of object.' }),
  object_ansible_id: p.string({ help: 'The ansible_id of an organization or team, instead of object.' }),
  lookup_organization: p.ref('organizations', {
    aliases: ['organization'],
    help: 'Organization in which names are looked up first. When a role is revoked, they are looked up only there.',
  }),
  state: p.choice(['present', 'absent'], { default: 'present', help: 'present grants the role, absent revokes it.' }),
};

type Options = Omit<Args<typeof assignment>, 'state' | 'object_id'> & {
  state: 'present' | 'absent' | 'exists';
  object_id?: Ref | null;
};

/** The prefix of the endpoints of the service that keeps the roles. The controller's have none. */
type Prefix = '' | 'gateway:';

/** What the modules for users and for teams declare alike. */
export function assigning<Type extends Grantee>(
  type: Type,
  rank: number,
  prefix: Prefix = '',
): Pick<Module, 'rules' | 'joins' | 'returns' | 'kinds'> & {
  list: { name: `role_${Type}_assignments`; rank: number; perEnvironment: boolean };
} {
  const holder = [type, `${type}_ansible_id`];
  return {
    rules: { exclusive: [holder, OBJECT_OPTIONS], needs: [{ oneOf: holder }] },
    joins: { SOURCE: `the ${type}`, TARGET: 'the object' },
    returns: { id: 'Id of the assignment, or of the first of several.' },
    list: { name: `role_${type}_assignments`, rank, perEnvironment: prefix !== '' },
    kinds: [
      {
        endpoint: prefix + assignmentsAt(type),
        assigns: { grantee: type, definitions: prefix + DEFINITIONS },
        qualifiers: ['role_definition', type, 'object_id'],
        prune: false,
      },
    ],
  };
}

/** Runs a task that needs role definitions, and says so if the server has none. */
export function needingDefinitions(task: Promise<Result>): Promise<Result> {
  return task.catch((error: unknown) => {
    const lacking = error instanceof ApiError && error.status === 404 && /\/role_\w+s\/(\?|$)/.test(error.url);
    if (!lacking) throw error;
    throw new NoServiceError(
      'This server has no role definitions or assignments, which came with AWX 24.3. Use controller_roles or the role module.',
    );
  });
}

async function byAnsibleId(module: TowerModule, { endpoint, type }: Kind, id: unknown): Promise<Item> {
  const item = await module.get_one(endpoint, { resource__ansible_id: id });
  if (!item) throw new NotFoundError(`No ${wordsOf(type)} has the ansible id ${id}.`);
  // Prune keeps only what a task has resolved as a reference.
  return module.resolve(endpoint, { id: item.id });
}

/** An assignment goes with its definition, its holder or its object, so without one there is nothing to revoke. */
function unlessGone<T>({ state }: Options, finding: Promise<T>): Promise<T | null> {
  return finding.catch((error: unknown) =>
    error instanceof NotFoundError && state === 'absent' ? null : Promise.reject(error),
  );
}

/** Finds the users, teams and objects that one task names. */
class Finder {
  constructor(
    private readonly module: TowerModule,
    private readonly catalog: Catalog,
    private readonly args: Options,
    private readonly prefix: Prefix,
  ) {}

  /** A `type` in a key may be spelt as a type, an endpoint or a content type: `job_template`, `awx.jobtemplate`. */
  async find(kind: Kind, ref: Ref, option: string): Promise<Item> {
    if (!isMap(ref))
      return (await this.#isGatewayId(kind, ref)) ? this.#byId(kind, Number(ref)) : this.#resolve(kind, ref);
    const { type, object_id, object_ansible_id, ...key } = ref;
    const spellings = [kind.type, kind.endpoint, modelOf(kind), `${modelOf(kind)}s`].map((name) =>
      name.replaceAll('_', ''),
    );
    if (type && !spellings.includes(withoutService(type).replace(/[_ ]/g, ''))) {
      const message = `has the type ${type}, but must be one of the ${wordsOf(kind.endpoint)}.`;
      throw new InputError([{ path: [option], message }]);
    }
    if (object_ansible_id) return byAnsibleId(this.module, kind, object_ansible_id);
    return object_id === undefined || object_id === null
      ? this.#resolve(kind, key)
      : this.#byId(kind, Number(object_id));
  }

  /** The objects that the role is on, less those that are gone. For a role on the whole system that is `[null]`. */
  async objects(definition: Item): Promise<(Item | null)[]> {
    const { args } = this;
    const option = OBJECT_OPTIONS.find((name) => args[name] || args[name] === 0);
    const role = `the role "${definition.name}"`;
    if (!definition.content_type) {
      if (!option) return [null];
      throw new InputError([{ path: [option], message: `cannot be given, because ${role} is on the whole system.` }]);
    }
    const kind = kindAssigned(this.catalog, definition);
    if (!kind) throw new InputError(`${role} is on ${definition.content_type}, which is no kind that has roles.`);
    if (!option) throw new InputError(`one of ${OBJECT_OPTIONS.join(', ')} is required for ${role}.`);
    // The gateway's option takes a name too.
    const byId = /^\d+$/.test(String(args.object_id)) ? { object_id: Number(args.object_id) } : args.object_id;
    const given = { object: [args.object], objects: args.objects, object_id: [byId] };
    const refs = option === 'object_ansible_id' ? [{ [option]: args[option] }] : given[option];
    const found = await Promise.all((refs as Ref[]).map((ref) => unlessGone(args, this.find(kind, ref, option))));
    return found.filter((item) => item !== null);
  }

  /** An organization, a team or a user has another id at the gateway, and that is the one which the gateway's modules take. */
  #hasGatewayId({ endpoint }: Kind): boolean {
    return this.prefix !== '' && ['organizations', 'teams', 'users'].includes(endpoint);
  }

  /** A text of digits is a name if anything has that name. */
  async #isGatewayId(kind: Kind, ref: string | number): Promise<boolean> {
    if (!this.#hasGatewayId(kind) || !/^\d+$/.test(String(ref))) return false;
    return typeof ref === 'number' || !(await this.module.get_all(kind.endpoint, { [kind.nameField]: ref })).length;
  }

  async #byId(kind: Kind, id: number): Promise<Item> {
    if (!this.#hasGatewayId(kind)) return this.#resolve(kind, { id });
    const item = await this.module.get_one(this.prefix + kind.endpoint, { id });
    if (!item) throw new NotFoundError(`No ${wordsOf(kind.type)} has the id ${id} at the gateway.`);
    return byAnsibleId(this.module, kind, dig(item, 'summary_fields', 'resource', 'ansible_id'));
  }

  async #resolve({ endpoint, references }: Kind, ref: Ref): Promise<Item> {
    const { module, args } = this;
    // A name that has its organization with it needs no other.
    const whole = isMap(ref) ? ref.organization !== undefined : /\+\+./.test(String(ref));
    const home = !whole && 'organization' in references && args.lookup_organization;
    if (!home) return module.resolve(endpoint, ref);
    const { id: organization } = await module.resolve('organizations', home);
    // A role must never be taken away from a namesake in another organization.
    return module.resolve(endpoint, ref, args.state === 'absent' ? { within: { organization } } : { organization });
  }
}

async function converge(module: TowerModule, type: Grantee, args: Options & Fields, prefix: Prefix): Promise<Result> {
  const catalog = catalogOf(module.get_modules());
  const [endpoint, holders] = [prefix + assignmentsAt(type), catalog.kind(`${type}s`)];
  const finder = new Finder(module, catalog, args, prefix);
  const definition = await unlessGone(args, module.resolve(prefix + DEFINITIONS, args.role_definition));
  if (!definition) return module.finish();
  const ref = (args[type] || { object_ansible_id: args[`${type}_ansible_id`] }) as Ref;
  const seen = await unlessGone(args, finder.find(holders, ref, type));
  // An object's admin may revoke the role of a team that this login cannot see, and so knows only by its id.
  const holder = seen ?? (isMap(ref) && typeof ref.id === 'number' ? { id: ref.id, type } : null);
  if (!holder) return module.finish();
  const objects = await finder.objects(definition);
  // The gateway has no older roles, and tells the controller itself.
  const older = prefix ? undefined : (roleMirrored(catalog, definition) as Role | undefined);
  const isFlag = !prefix && setsAuditorFlag(definition, type);
  const assignments: Fields[] = [];
  const open = { handle_response: false } as const;
  for (const object of objects) {
    const match = { role_definition: definition.id, [type]: holder.id, object_id: object?.id ?? null };
    const find = (): Promise<Item | null> => module.get_one(endpoint, match);
    const existing = await find();
    const name = `${definition.name} for ${nameOf(seen ?? dig(existing, 'summary_fields', type))}`;
    if (args.state === 'exists') {
      const on = object ? ` on "${nameOf(object)}"` : '';
      if (!existing)
        throw new NotFoundError(`The role ${name} is not granted${on}, and state: exists does not grant it.`);
      await module.update_if_needed(endpoint, { ...existing, name }, {}, open);
      assignments.push({ id: existing.id, changed: false });
    } else if (args.state === 'present') {
      const fields = { role_definition: definition, [type]: holder, object_id: object?.id };
      const flagging = isFlag && {
        effects: () => [{ endpoint: 'users', item: holder, fields: { is_system_auditor: true } }],
        on_create: () => module.invalidate(),
      };
      const { item, changed } = await module.create_if_needed(endpoint, existing && { ...existing, name }, fields, {
        ...open,
        ...flagging,
        find,
        name,
      });
      assignments.push({ id: item.id, changed });
    } else if (existing) {
      await module.delete_if_needed(endpoint, { ...existing, name }, open);
      assignments.push({ id: existing.id, changed: true });
      // The server clears the flag too, which the rest of a plan has to know.
      if (isFlag && seen) await module.update_if_needed('users', seen, { is_system_auditor: false }, open);
      // The server would go on listing the older role, which then allows nothing and cannot be granted again.
      if (older && object && seen)
        await module.associate_if_needed(holders.endpoint, seen, { roles: { remove: [roleOn(object, older)] } });
    }
  }
  module.offer({ SOURCE: holder, TARGET: objects.filter((object) => object !== null) });
  return module.finish(prefix && type === 'team' ? { assignments } : {});
}

/** Grants or revokes a role definition for a user or team. */
export function assign(module: TowerModule, type: Grantee, args: Options, prefix: Prefix = ''): Promise<Result> {
  return needingDefinitions(converge(module, type, args, prefix));
}
