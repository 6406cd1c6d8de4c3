import { readPlainRequest } from './plain-request';
import { askRequest, openRequest } from './request-works';

export const relayWorks = [openRequest, askRequest, readPlainRequest];
