import { hash } from 'node:crypto';
import { splitName } from '../proxy/proxy';
import { toolIdOf } from '../servers/content-tools';
import type { Catalog } from './catalog';

// OpenAI's, Anthropic's, Bedrock's and Gemini's APIs all take this much.
const LONGEST_NAME = 64;
const OUTSIDE_ALPHABET = /[^\w-]/gu;
const DIGEST_LENGTH = 8;

function spell(toolId: string, isTaken: (name: string) => boolean): string {
  const plain = toolId.replace(OUTSIDE_ALPHABET, '_');
  let name = plain;
  for (let attempt = 0; name.length > LONGEST_NAME || isTaken(name); attempt++) {
    const digest = hash('sha256', `${attempt} ${toolId}`, 'hex').slice(0, DIGEST_LENGTH);
    name = `${plain.slice(0, LONGEST_NAME - DIGEST_LENGTH - 1)}_${digest}`;
  }
  return name;
}

/** What the joined endpoint calls each tool: `server_tool`, with a digest where that is too long or taken. */
class JoinedNames {
  private readonly nameById = new Map<string, string>();
  private readonly idByName = new Map<string, string>();

  constructor(private readonly catalog: Catalog) {
    const tools = [...catalog.values()]
      .filter(({ transport }) => transport === 'http')
      .flatMap((server) => [...server.pins].map(([name, pin]) => ({ id: toolIdOf(server, name), pin })));
    // The oldest chooses first, so that a new tool never takes another's calls.
    tools.sort((one, other) => (one.pin.registry_id < other.pin.registry_id ? -1 : 1));
    for (const { id } of tools) {
      const name = this.nameOf(id);
      this.nameById.set(id, name);
      this.idByName.set(name, id);
    }
  }

  nameOf(toolId: string): string {
    return this.nameById.get(toolId) ?? spell(toolId, (name) => this.idByName.has(name));
  }

  /** Takes a listed name or a registry id. A tool that is not pinned yet is looked for on the server that it names. */
  locate(given: string): [server: string, tool: string] {
    const id = this.idByName.get(given) ?? given;
    if (id.includes('.')) return splitName(id);
    const owners = [...this.catalog.keys()].filter((name) => given.startsWith(`${name}_`));
    const server = owners.sort().at(-1);
    return server === undefined ? ['', given] : [server, given.slice(server.length + 1)];
  }
}

const byCatalog = new WeakMap<Catalog, JoinedNames>();

export function joinedNamesOf(catalog: Catalog): JoinedNames {
  const names = byCatalog.get(catalog) ?? new JoinedNames(catalog);
  byCatalog.set(catalog, names);
  return names;
}
