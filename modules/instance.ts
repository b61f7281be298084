import {
  defineResource,
  type Fields,
  type Item,
  isEmpty,
  isMap,
  NotFoundError,
  nameOf,
  p,
  type ReadList,
  type Ref,
  TaskError,
  type TowerModule,
  unordered,
} from '../src/kit.ts';

/** The id of a receptor address, given that address, its id, or the instance that listens on it. */
async function addressId(module: TowerModule, peer: Ref): Promise<number> {
  const name = isMap(peer) ? nameOf(peer) : String(peer);
  const address = await module.get_one('receptor_addresses', { address: name });
  if (address || /^\d+$/.test(name)) return address?.id ?? Number(name);
  const { id, listener_port } = await module.resolve('instances', peer);
  if (!listener_port) throw new NotFoundError(`The instance "${name}" cannot be a peer: it has no listener_port.`);
  const own = await module.get_one('receptor_addresses', { instance: id, canonical: true });
  // An instance that is only planned has no address yet, so that gets a pending id too.
  return own?.id ?? -Math.abs(id);
}

/** An instance's row has its peers as the ids of their addresses. */
async function peersOf(row: Item, read: ReadList): Promise<Fields> {
  const ids = [row.peers ?? []].flat();
  const addresses = ids.length ? await read('receptor_addresses') : [];
  const peers = addresses.filter(({ id }) => ids.includes(id)).map(({ address }) => address);
  return { peers: peers.length ? peers.sort() : undefined };
}

export const instance = defineResource({
  endpoint: 'instances',
  summary: 'Add, update or deprovision an instance. Only a server on Kubernetes can add or remove one.',
  identity: ['hostname'],
  fixed: ['node_type'],
  list: {
    name: 'instances',
    rank: 20,
    perEnvironment: 'also',
    unenforced: ['node_type', 'node_state', 'capacity_adjustment'],
  },
  traits: {
    forms: { peers: unordered, capacity_adjustment: { view: (value) => (isEmpty(value) ? value : Number(value)) } },
    isBuiltIn: ({ node_type }) => node_type === 'control' || node_type === 'hybrid',
    serverFields: () => ['node_state'],
    derivedOptions: peersOf,
    prune: false,
  },
  rows: {} as { instances: { capacity_adjustment: string } },
  params: {
    hostname: p.name({ required: true, help: 'Name of the node.' }),
    capacity_adjustment: p.number({
      initial: 1,
      help: 'How much of its capacity to use, from 0 (the lower of its CPU and memory capacities) to 1 (the higher).',
    }),
    enabled: p.boolean({ initial: true, help: 'Whether it takes new jobs.' }),
    managed_by_policy: p.boolean({ initial: true, help: 'Whether policies may put it in instance groups.' }),
    node_type: p.choice(['execution', 'hop'], { initial: 'execution', help: 'Whether it runs jobs or only relays.' }),
    node_state: p.choice(['deprovisioning', 'installed'], { help: 'installed adds it, deprovisioning removes it.' }),
    listener_port: p.integer({ nullable: true, help: 'Port on which other nodes reach it.' }),
    peers: p.refs('instances', { field: false, help: 'Nodes that it connects to, by hostname or receptor address.' }),
    peers_from_control_nodes: p.boolean({ help: 'Whether the control nodes connect to it.' }),
    state: p.choice(['present', 'exists', 'enforced'], {
      default: 'present',
      field: false,
      help: 'present adds or updates it, exists adds it only if it is missing.',
    }),
  },
  async run({ module, args, existing, exact, fields, converge }) {
    if (!existing && args.node_state === 'deprovisioning') return module.finish();
    if (!existing && (await module.get_endpoint('settings/system')).body.IS_K8S === false) {
      throw new TaskError(`There is no instance "${args.hostname}", and only a server on Kubernetes can add one.`);
    }
    // An installed node goes on to other states by itself, and cannot be sent back.
    if (existing && args.node_state === 'installed' && !String(existing.node_state).startsWith('deprovision')) {
      fields.node_state = undefined;
    }
    const peers = args.peers ?? (exact && !isEmpty(existing?.peers) ? [] : undefined);
    fields.peers = peers && (await Promise.all(peers.map((peer) => addressId(module, peer))));
    await converge({ on_update: () => module.invalidate() });
    return module.finish();
  },
  examples: [
    {
      title: 'Add an execution node',
      args: {
        hostname: 'worker1.example.org',
        node_type: 'execution',
        node_state: 'installed',
        listener_port: 27199,
        capacity_adjustment: 0.5,
      },
    },
  ],
});
