import { streamEndpoints } from '@/lib/contracts/streams';
import type { Scene } from '../stage';

/** Paused, so that nothing is contacted and the screen shows a stream that is behind. */
export const streams: Scene = async (stage) => {
  await stage.api(streamEndpoints.create, {
    body: {
      name: 'Security operations',
      type: 'splunk_hec',
      url: 'https://splunk.example.com:8088',
      token: 'demo',
      events: 'denials_and_holds',
      format: 'ocsf',
      start: 'beginning',
      enabled: false,
    },
  });
};
