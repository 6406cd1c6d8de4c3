ALTER TABLE "mcp_servers" ADD COLUMN "oauth_client" TEXT;

CREATE TABLE "mcp_grants" (
  "workspace_id" TEXT NOT NULL,
  "member_id" TEXT NOT NULL,
  "server_id" TEXT NOT NULL,
  "id" TEXT NOT NULL,
  "sealed" TEXT,
  "renewing_until" TIMESTAMPTZ(3),
  "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "mcp_grants_pkey" PRIMARY KEY ("workspace_id", "member_id", "server_id"),
  CONSTRAINT "mcp_grants_workspace_id_member_id_fkey" FOREIGN KEY ("workspace_id", "member_id")
    REFERENCES "memberships"("workspace_id", "id") ON DELETE CASCADE ON UPDATE CASCADE,
  CONSTRAINT "mcp_grants_workspace_id_server_id_fkey" FOREIGN KEY ("workspace_id", "server_id")
    REFERENCES "mcp_servers"("workspace_id", "id") ON DELETE CASCADE ON UPDATE CASCADE
);

CREATE TABLE "mcp_grant_attempts" (
  "workspace_id" TEXT NOT NULL,
  "member_id" TEXT NOT NULL,
  "server_id" TEXT NOT NULL,
  "binding" TEXT NOT NULL,
  "sealed" TEXT NOT NULL,
  "expires_at" TIMESTAMPTZ(3) NOT NULL,
  CONSTRAINT "mcp_grant_attempts_pkey" PRIMARY KEY ("workspace_id", "member_id", "server_id"),
  CONSTRAINT "mcp_grant_attempts_workspace_id_member_id_fkey" FOREIGN KEY ("workspace_id", "member_id")
    REFERENCES "memberships"("workspace_id", "id") ON DELETE CASCADE ON UPDATE CASCADE,
  CONSTRAINT "mcp_grant_attempts_workspace_id_server_id_fkey" FOREIGN KEY ("workspace_id", "server_id")
    REFERENCES "mcp_servers"("workspace_id", "id") ON DELETE CASCADE ON UPDATE CASCADE
);

CREATE UNIQUE INDEX "mcp_grant_attempts_binding_key" ON "mcp_grant_attempts"("binding");
