ALTER TABLE users
  ADD COLUMN password_set_at timestamptz(3) NOT NULL DEFAULT now(),
  ADD COLUMN totp_secret text,
  ADD COLUMN totp_step integer,
  ADD COLUMN recovery_codes text[] NOT NULL DEFAULT '{}';

ALTER TABLE sessions ADD COLUMN by_sso boolean NOT NULL DEFAULT false;
-- An account without a password can have signed in no other way.
UPDATE sessions SET by_sso = true WHERE user_id IN (SELECT id FROM users WHERE password_hash IS NULL);

ALTER TABLE workspaces ADD COLUMN sso_required boolean NOT NULL DEFAULT false;
