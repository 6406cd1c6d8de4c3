import type { Target } from './protocols/dialect';
import type { Json } from './protocols/json';
import type { Offer } from './protocols/protocol';
import type { Usage } from './protocols/usage';

/** What the relay knows of a conversation's request. It is plain data, and holds neither messages nor tools' definitions. */
export interface Outline {
  target: Omit<Target, 'body'> & { model: string };
  /** The fields on which the reading of the reply depends. */
  settings: Json;
  estimate: Usage;
  offers: Offer[];
  /** The state that the provider keeps and the request continues. */
  chain: { link: string; lasting: boolean } | undefined;
  /** Whether a later request may continue from the reply by naming its id. */
  isContinuable: boolean;
  /** Whether the conversation has had a reply. */
  continues: boolean;
  /** The links of its earlier replies, newest first. */
  earlierLinks: string[];
  openingLink: string;
  /** The marks of its inputs, and of those that lead up to the reply. */
  marks: string;
  lead: string;
  /** The same for two sendings of a request, and cheap to work out. */
  likeness: string;
  bytesHash: string;
}
