import { z } from 'zod';
import { endpoint } from './endpoint';

export const demoEndpoints = {
  load: endpoint({
    method: 'POST',
    path: '/api/workspace/demo',
    summary: 'Create another workspace and fill it by driving simulated agents through the firewall',
    access: 'workspace:create',
    status: 201,
    response: z.object({
      id: z.string(),
      name: z.string(),
      token: z
        .string()
        .optional()
        .describe('An access token for the demo, given once and only to a caller that used a token'),
    }),
  }),
};
