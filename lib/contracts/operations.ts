import { z } from 'zod';
import { endpoint } from './endpoint';

const healthy = z.object({ status: z.literal('ok') });

export const getReadiness = endpoint({
  method: 'GET',
  path: '/api/health',
  summary: 'Readiness: 200 while decisions can be made, otherwise 503',
  access: 'public',
  response: healthy,
});

export const getLiveness = endpoint({
  method: 'GET',
  path: '/api/health/live',
  summary: 'Liveness: 200 while the process answers, whatever the state of the database',
  access: 'public',
  response: healthy,
});

export const getMetrics = endpoint({
  method: 'GET',
  path: '/api/metrics',
  summary: 'Prometheus metrics; the bearer token is SLUICE_METRICS_TOKEN',
  access: 'public',
});
