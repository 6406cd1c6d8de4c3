ALTER TABLE "memberships"
  ADD COLUMN "direct_role" TEXT,
  ADD COLUMN "direct_can_approve" BOOLEAN,
  ADD COLUMN "groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
  ADD COLUMN "claimed_groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
  ADD COLUMN "provisioned" BOOLEAN NOT NULL DEFAULT false;

ALTER TABLE "member_templates" ADD COLUMN "group_ids" TEXT[] DEFAULT ARRAY[]::TEXT[];

CREATE TABLE "groups" (
  "workspace_id" TEXT NOT NULL,
  "id" TEXT NOT NULL,
  "name" TEXT NOT NULL,
  "external_id" TEXT,
  "provisioned" BOOLEAN NOT NULL DEFAULT false,
  "member_ids" TEXT[] DEFAULT ARRAY[]::TEXT[],
  "role" TEXT,
  "can_approve" BOOLEAN NOT NULL DEFAULT false,
  "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "groups_pkey" PRIMARY KEY ("workspace_id", "id")
);

CREATE TABLE "scim_users" (
  "workspace_id" TEXT NOT NULL,
  "id" TEXT NOT NULL,
  "user_name" TEXT NOT NULL,
  "email" TEXT NOT NULL,
  "attributes" JSONB NOT NULL,
  "user_id" TEXT,
  "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  CONSTRAINT "scim_users_pkey" PRIMARY KEY ("workspace_id", "id")
);

CREATE UNIQUE INDEX "scim_users_workspace_id_user_name_key" ON "scim_users"("workspace_id", "user_name");
CREATE UNIQUE INDEX "scim_users_workspace_id_email_key" ON "scim_users"("workspace_id", "email");
