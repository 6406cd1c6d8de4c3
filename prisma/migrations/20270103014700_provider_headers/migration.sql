ALTER TABLE "providers"
  ADD COLUMN "sealed_headers" TEXT,
  ADD COLUMN "header_names" TEXT[] DEFAULT ARRAY[]::TEXT[],
  ADD COLUMN "region" TEXT;
