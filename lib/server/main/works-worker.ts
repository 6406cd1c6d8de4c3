// What each thread of the pool runs.
import { LRUCache } from 'lru-cache';
import { workerData } from 'piscina';
import { compileConfig, type Config } from '@/lib/engine/config/config';
import { hashingFor } from '@/lib/server/decision/gateway/hashing';
import { gatewayWorks } from '@/lib/server/decision/gateway/works';
import type { SharedConfig, Work, WorkTask } from '@/lib/server/decision/work';
import { createKeyring, type DataKeys } from '@/lib/server/platform/secrets/keyring';
import { answerWith } from '@/lib/server/platform/threads/messages';
import { unpack } from '@/lib/server/platform/threads/packed';
import { policyFileWorks } from '@/lib/server/policy/policy-file/works';
import { evaluateWorks } from '@/lib/server/surfaces/evaluate/works';
import { hookWorks } from '@/lib/server/surfaces/hooks/works';
import { litellmWorks } from '@/lib/server/surfaces/litellm/works';
import { relayWorks } from '@/lib/server/surfaces/relay/works';

const WORKS: Work<never, unknown>[] = [
  // One list a line.
  ...gatewayWorks,
  ...policyFileWorks,
  ...evaluateWorks,
  ...hookWorks,
  ...relayWorks,
  ...litellmWorks,
];

/** By the size of their sources. */
const KEPT_CONFIG_BYTES = 8_000_000;

const { encryption, derivation } = workerData as DataKeys;
const runtime = {
  keyring: createKeyring({ encryption: Buffer.from(encryption), derivation: Buffer.from(derivation) }),
};
const configs = new LRUCache<string, { id: number; config: Config }>({ maxSize: KEPT_CONFIG_BYTES });

function configOf(workspaceId: string, shared: SharedConfig | undefined): Config {
  if (!shared) throw new Error('The work was given no configuration.');
  const known = configs.get(workspaceId);
  if (known?.id === shared.id) return known.config;
  const config = compileConfig(unpack(shared.source));
  configs.set(workspaceId, { id: shared.id, config }, { size: Math.min(shared.source.length, KEPT_CONFIG_BYTES) });
  return config;
}

export default function perform({ name, workspaceId, config, input }: WorkTask): unknown {
  const work = WORKS.find((listed) => listed.name === name);
  if (!work) throw new Error(`The work "${name}" is not listed.`);
  return answerWith(() =>
    work.run(input as never, {
      runtime,
      workspaceId,
      hashing: hashingFor(runtime.keyring, workspaceId),
      get config() {
        return configOf(workspaceId, config);
      },
    }),
  );
}
