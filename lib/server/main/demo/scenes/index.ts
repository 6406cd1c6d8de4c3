import type { Scene } from '../stage';
import { access } from './access';
import { anomalies } from './anomalies';
import { budgetsHit } from './budgets-hit';
import { bulkReadChain } from './bulk-read-chain';
import { connectedAgents } from './connected-agents';
import { containment } from './containment';
import { decidedApprovals } from './decided-approvals';
import { everydayTraffic } from './everyday-traffic';
import { heldCalls } from './held-calls';
import { mcpServers } from './mcp-servers';
import { plantedAccount } from './planted-account';
import { policies } from './policies';
import { provisioning } from './provisioning';
import { recoveredDenial } from './recovered-denial';
import { registry } from './registry';
import { reviewedHolds } from './reviewed-holds';
import { signedInClient } from './signed-in-client';
import { streams } from './streams';
import { throughLitellm } from './through-litellm';

/** Played in order. From `heldCalls` on, the clock is at the present. */
export const scenes: Scene[] = [
  // One scene a line.
  registry,
  everydayTraffic,
  budgetsHit,
  decidedApprovals,
  bulkReadChain,
  heldCalls,
  access,
  provisioning,
  anomalies,
  plantedAccount,
  mcpServers,
  connectedAgents,
  signedInClient,
  throughLitellm,
  recoveredDenial,
  reviewedHolds,
  policies,
  streams,
  containment,
];
