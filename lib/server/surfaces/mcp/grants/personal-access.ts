import { GRANTS_PAGE } from '@/lib/contracts/mcp-grants';
import type { PerUserAuth } from '@/lib/contracts/mcp-servers';
import type { Runtime } from '@/lib/server/decision/runtime';
import { consoleUrl } from '@/lib/server/insight/notifications/console-url';
import type { McpGrant, McpServer } from '@/lib/server/platform/db/generated/client';
import type { Credentials } from '../upstream/credentials';
import { sessionLost } from '../upstream/lost-session';
import { NotConnected } from '../upstream/not-connected';
import { type Grant, grants } from './grant';
import { type KeyHolder, memberOf } from './member-of';
import { renew } from './renew';

const NOBODY =
  'It takes each person\'s own account, and this key is no member\'s. Use a key of your own, such as one from "sluice login".';

interface Held {
  row: McpGrant;
  grant: Grant;
}

/** One person's way in to one server. Nothing is cached, so a grant that ends does so at once on every replica. */
export class PersonalAccess {
  constructor(
    private readonly runtime: Runtime,
    private readonly server: McpServer,
    private readonly access: { url: string; auth: PerUserAuth },
    private readonly person: KeyHolder,
  ) {}

  async missingGrant(): Promise<NotConnected | undefined> {
    const found = await this.find();
    return found instanceof NotConnected ? found : undefined;
  }

  /** For one connection, which stays with the grant that opened it: the next may be for another account. */
  credentials(): Credentials {
    let grantId: string | undefined;
    let latest: string | undefined;
    let refused: string | undefined;
    return {
      headers: async () => {
        let held = await this.require();
        const { access_token, renew_at = Infinity } = held.grant;
        if (`Bearer ${access_token}` === refused || renew_at <= Date.now()) {
          await renew(this.runtime, held.row, held.grant, this.access.auth);
          refused = undefined;
          held = await this.require();
        }
        if ((grantId ??= held.row.id) !== held.row.id) throw sessionLost();
        return { authorization: (latest = `Bearer ${held.grant.access_token}`) };
      },
      discard({ authorization }) {
        if (authorization === latest) refused = latest;
      },
      refusal: () => this.notConnected('It refuses your sign-in. Connect again'),
    };
  }

  private notConnected(advice: string): NotConnected {
    const { name, workspace_id } = this.server;
    const url = consoleUrl(this.runtime.env.publicUrl, workspace_id, `${GRANTS_PAGE}?server=${name}`);
    return new NotConnected(`${advice} at ${url} and then try again.`, url);
  }

  private async require(): Promise<Held> {
    const found = await this.find();
    if (found instanceof NotConnected) throw found;
    return found;
  }

  private async find(): Promise<Held | NotConnected> {
    const { runtime } = this;
    const { workspace_id, id: server_id } = this.server;
    const member_id = await memberOf(runtime.db, workspace_id, this.person);
    if (!member_id) return new NotConnected(NOBODY);
    const row = await runtime.db.mcpGrant.findFirst({ where: { workspace_id, member_id, server_id } });
    if (row && !row.sealed) return this.notConnected('Your sign-in there has ended. Connect again');
    const grant = row?.sealed ? grants.open(runtime.keyring, row, row.sealed) : undefined;
    // This replica may not have heard yet that the server has moved.
    if (row && grant?.terms.origin === new URL(this.access.url).origin) return { row, grant };
    return this.notConnected('It takes your own account. Connect yours');
  }
}
