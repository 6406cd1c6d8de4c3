import { isIPv6 } from 'node:net';
import path from 'node:path';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { OperatorError } from './operator-error';
import { NOT_A_PROXY, parseProxy, type ProxySettings, readProxySettings } from './proxy-settings';

const commaList = z
  .string()
  .default('')
  .transform((text) =>
    text
      .split(',')
      .map((item) => item.trim().toLowerCase())
      .filter(Boolean),
  );

const wholeNumber = (min: number, max: number): z.ZodCoercedNumber => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.coerce.number({ error }).int(error).min(min, error).max(max, error);
};

const webAddress = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' });
const token = z.string().min(24, 'must have 24 characters or more');
const isAddressOrRange = (text: string): boolean => ipaddr.isValid(text) || ipaddr.isValidCIDR(text);
const isBareHost = (text: string): boolean => isIPv6(text.replace(/^\[|\]$/g, '')) || !/[:/\s]/.test(text);

const variablesSchema = z.object({
  PORT: wholeNumber(1, 65535).default(3000),
  HOST: z.string().default('127.0.0.1'),
  SLUICE_PUBLIC_URL: webAddress.optional(),
  SLUICE_TRUSTED_PROXIES: commaList.refine(
    (items) => items.every(isAddressOrRange),
    'must list IP addresses or CIDR ranges, separated by commas',
  ),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must look like postgres://user:password@host:5432/database')
    .optional(),
  SLUICE_DATABASE_CONNECTIONS: wholeNumber(2, 1000).default(16),
  SLUICE_DATA_DIR: z.string().default('.data'),
  SLUICE_SECRET: z.string().optional(),
  SLUICE_NEW_SECRET: token.optional(),
  SLUICE_ADMIN_EMAIL: z
    .string()
    .regex(/^[^\s@]+@[^\s@]+$/, 'must be an email address')
    .optional(),
  SLUICE_ADMIN_PASSWORD: z.string().optional(),
  SLUICE_ADMIN_TOKEN: token.optional(),
  SLUICE_OIDC_ISSUER: webAddress.optional(),
  SLUICE_OIDC_CLIENT_ID: z.string().optional(),
  SLUICE_OIDC_CLIENT_SECRET: z.string().optional(),
  SLUICE_OIDC_NAME: z.string().default('single sign-on'),
  SLUICE_OIDC_SCOPES: z.string().default(''),
  SLUICE_OIDC_GROUPS_CLAIM: z.string().optional(),
  SLUICE_OIDC_TRUST_EMAILS: z.stringbool('must be true or false').default(false),
  SLUICE_ALLOW_HOSTS: commaList.refine(
    (items) => items.every(isBareHost),
    'must list host names or IP addresses without a scheme or port, separated by commas',
  ),
  SLUICE_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  SLUICE_SHUTDOWN_SECONDS: wholeNumber(0, 3600).default(15),
  SLUICE_METRICS_TOKEN: token.optional(),
  OTEL_SDK_DISABLED: z.string().trim().toLowerCase().optional(),
  OTEL_TRACES_EXPORTER: z.string().trim().toLowerCase().optional(),
  OTEL_EXPORTER_OTLP_ENDPOINT: webAddress.optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: webAddress.optional(),
});

export interface OidcEnv {
  issuer: string;
  clientId: string;
  clientSecret: string;
  scopes: string;
  groupsClaim?: string;
  /** For a provider that controls its users' emails but sends no `email_verified`. */
  trustEmails: boolean;
  name: string;
}

export interface Env {
  port: number;
  host: string;
  /** Without a trailing slash. */
  publicUrl: string;
  trustedProxies: string[];
  /** Unset means the embedded database. */
  databaseUrl?: string;
  databaseConnections: number;
  dataDir: string;
  secret?: string;
  newSecret?: string;
  adminEmail?: string;
  adminPassword?: string;
  adminToken?: string;
  oidc?: OidcEnv;
  allowHosts: string[];
  proxies: ProxySettings;
  logLevel: string;
  shutdownSeconds: number;
  metricsToken?: string;
  /** The collector's address. Unset means that no spans are made. */
  tracesUrl?: string;
}

function listeningUrl(host: string, port: number): string {
  if (host === '0.0.0.0' || host === '::') return `http://localhost:${port}`;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

function oidcOf(variables: z.output<typeof variablesSchema>): OidcEnv | undefined {
  const {
    SLUICE_OIDC_ISSUER: issuer,
    SLUICE_OIDC_CLIENT_ID: clientId,
    SLUICE_OIDC_CLIENT_SECRET: clientSecret,
  } = variables;
  if (!issuer && !clientId && !clientSecret) return undefined;
  if (!issuer || !clientId || !clientSecret)
    throw new OperatorError(
      'SLUICE_OIDC_ISSUER, SLUICE_OIDC_CLIENT_ID and SLUICE_OIDC_CLIENT_SECRET: set all three, or none',
    );
  return {
    issuer: issuer.replace(/\/+$/, ''),
    clientId,
    clientSecret,
    name: variables.SLUICE_OIDC_NAME,
    scopes: `openid email profile ${variables.SLUICE_OIDC_SCOPES.replace(/[\s,]+/g, ' ')}`.trim(),
    groupsClaim: variables.SLUICE_OIDC_GROUPS_CLAIM,
    trustEmails: variables.SLUICE_OIDC_TRUST_EMAILS,
  };
}

function proxiesOf(source: Record<string, string | undefined>): ProxySettings {
  const proxies = readProxySettings(source);
  for (const [name, given] of Object.entries({ HTTP_PROXY: proxies.http, HTTPS_PROXY: proxies.https }))
    if (given && !parseProxy(given)) throw new OperatorError(`${name}: ${NOT_A_PROXY}`);
  return proxies;
}

/** Errors name the variable but never its value, which may be a secret. */
export function readEnv(source: Record<string, string | undefined> = process.env): Env {
  // Compose files and CI systems pass an unset variable as an empty one.
  const parsed = variablesSchema.safeParse(
    Object.fromEntries(Object.entries(source).filter(([, value]) => value !== '')),
  );
  if (!parsed.success) {
    const problems = parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
    throw new OperatorError([...new Set(problems)].join('\n'));
  }
  const variables = parsed.data;
  return {
    port: variables.PORT,
    host: variables.HOST,
    publicUrl: variables.SLUICE_PUBLIC_URL?.replace(/\/+$/, '') ?? listeningUrl(variables.HOST, variables.PORT),
    trustedProxies: variables.SLUICE_TRUSTED_PROXIES,
    databaseUrl: variables.DATABASE_URL,
    databaseConnections: variables.SLUICE_DATABASE_CONNECTIONS,
    dataDir: path.resolve(variables.SLUICE_DATA_DIR),
    secret: variables.SLUICE_SECRET,
    newSecret: variables.SLUICE_NEW_SECRET,
    adminEmail: variables.SLUICE_ADMIN_EMAIL,
    adminPassword: variables.SLUICE_ADMIN_PASSWORD,
    adminToken: variables.SLUICE_ADMIN_TOKEN,
    oidc: oidcOf(variables),
    allowHosts: variables.SLUICE_ALLOW_HOSTS,
    proxies: proxiesOf(source),
    logLevel: variables.SLUICE_LOG_LEVEL,
    shutdownSeconds: variables.SLUICE_SHUTDOWN_SECONDS,
    metricsToken: variables.SLUICE_METRICS_TOKEN,
    tracesUrl:
      variables.OTEL_SDK_DISABLED === 'true' || variables.OTEL_TRACES_EXPORTER === 'none'
        ? undefined
        : (variables.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? variables.OTEL_EXPORTER_OTLP_ENDPOINT),
  };
}
