import { prepareLargeCall } from './prepare';
import { sortPrompt } from './prompts';
import { readLargeCall } from './read-call';
import { messageContent, resultContent } from './read-content';
import { severalContents } from './read-together';

export const gatewayWorks = [readLargeCall, prepareLargeCall, resultContent, messageContent, severalContents, sortPrompt];
