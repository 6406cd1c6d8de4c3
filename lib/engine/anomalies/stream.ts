import { RecentMap } from './recent-map';
import type { LoopMemory } from './retry-loops';
import { ToolNames } from './tool-names';

const LIVE_MEMORY_BYTES = 12 * 1024 * 1024;

/** Of fixed size, whatever ids callers invent and however many streams share it. */
interface Memory {
  loops: LoopMemory;
  /** Paths that are stored and have no finding to grow, so that taking them costs no statement. */
  quietPaths: RecentMap<'always' | 'unless risky'>;
  streamsOpened: number;
}

/** What one ordered stream of calls (a workspace's log, or an import) remembers between stretches. */
export interface Stream extends Pick<Memory, 'loops' | 'quietPaths'> {
  /** Leads its keys in the memory. */
  id: string;
  toolNames: ToolNames;
}

export function createMemory(bytes = LIVE_MEMORY_BYTES): Memory {
  return { loops: new RecentMap(bytes), quietPaths: new RecentMap(bytes / 2), streamsOpened: 0 };
}

export function openStream(memory: Memory): Stream {
  const { loops, quietPaths } = memory;
  return { id: (memory.streamsOpened++).toString(36), loops, quietPaths, toolNames: new ToolNames() };
}
