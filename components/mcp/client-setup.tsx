import type { ReactNode } from 'react';
import { installCommands } from '@/components/connect/snippets';
import { CodeBlock } from '@/components/shared/code-block';
import { Card } from '@/components/ui/card';
import { formatJson } from '@/lib/client/format';
import type { McpServerView } from '@/lib/contracts/mcp-servers';

function entryOf(server?: McpServerView): object {
  if (server?.transport === 'stdio') {
    const env = { SLUICE_URL: location.origin, SLUICE_API_KEY: 'YOUR_AGENT_KEY' };
    return { command: 'sluice', args: ['mcp', 'wrap', '--name', server.name, '--', 'COMMAND'], env };
  }
  const url = `${location.origin}/api/v1/firewall/mcp${server ? `/${server.name}` : ''}`;
  return { type: 'http', url, headers: { Authorization: 'Bearer YOUR_AGENT_KEY' } };
}

export function ClientSetup({ server }: { server?: McpServerView }): ReactNode {
  const description = server
    ? `Tools keep their own names. The key needs a scope such as tool:${server.name}.*`
    : 'One endpoint serves every HTTP server, with tools named server_tool. A key gets the tools that its scopes cover.';
  return (
    <Card title="Connect a client" description={description}>
      {server?.transport === 'stdio' && (
        <CodeBlock label="the install command" code={installCommands(location.origin)} className="mb-3" />
      )}
      <CodeBlock
        label="client configuration"
        code={formatJson({ mcpServers: { [server?.name ?? 'sluice']: entryOf(server) } })}
      />
    </Card>
  );
}
