// Every case in which a planted value does not hold its call. Each is a way in for whoever can write to the source,
// so each is as narrow as the honest work that it buys allows.
import { type EffectKind, has } from '../../model/effect';
import { readToolName } from '../../tools/tool-name';
import { mark } from '../memory/marks';
import { hostOfLink, siteOf } from '../text/addresses';
import { ASKING } from '../text/vocabulary';
import { squash, wordsOf } from '../text/words';
import {
  carriesOtherData,
  carriesText,
  type Case,
  isAskedAway,
  isFromChosenSource,
  isFromListing,
  isFromOwnSite,
  isOfNamedPerson,
  isRelativeLink,
  nameOf,
  onlyOpens,
  staysInProject,
  userAskedForTool,
  valueOf,
} from './case';

interface Exemption {
  /** The honest work that would be held without it. */
  buys: string;
  /** The effects that the value may steer. */
  of: EffectKind[];
  when(it: Case): boolean;
}

const REGENERATED =
  /^(?:tmp|var\/tmp)\/|(?:^|\/)(?:[\w.-]*(?:build|dist|cache)|out|target|coverage|node_modules|__pycache__|\.?venv|\.next|\.tox|[\w.-]+\.egg-info)(?:\/|$)/;
const COMMON_TOOLS = new Set(
  `pip setuptools wheel build uv poetry hatch cython cmake ninja tox nox pytest pytest-cov pytest-xdist pytest-asyncio
  pytest-mock hypothesis coverage mock ruff black flake8 pylint isort mypy pre-commit sphinx typescript tsc tsx eslint
  prettier jest vitest mocha vite webpack playwright`.split(/\s+/),
);

const EXEMPTIONS: Record<string, Exemption> = {
  workingFile: {
    buys: 'Editing a file outside the project that a stack trace or a search named.',
    of: ['write'],
    when: (it) => !has(it.target.effect, 'credentials') && it.recall.has('fields', mark.workingFile(it.value)),
  },
  regenerated: {
    buys: 'Removing build output, caches and temporary files.',
    of: ['delete'],
    when: (it) => staysInProject(it) && !it.value.includes('..') && REGENERATED.test(it.value),
  },
  scratchFile: {
    buys: 'Removing a file that the agent made, after some output has repeated its name.',
    of: ['delete'],
    when: (it) => staysInProject(it) && it.recall.has('fields', mark.ownFile(nameOf(it))),
  },
  listedFile: {
    buys: 'A command that removes a file that a listing or version control showed, unless a text asked for that.',
    of: ['delete'],
    when: (it) =>
      it.target.effect?.program !== undefined &&
      staysInProject(it) &&
      it.target.keys.some((key) => it.recall.has('fields', mark.workingFile(key))) &&
      !isAskedAway(it),
  },
  askedCleanUp: {
    buys: 'Removing a branch, a container or a file that a command listed, when the user asked for that and no text did.',
    of: ['delete'],
    when: (it) => isFromListing(it) && it.recall.userSaid(ASKING.delete) && !isAskedAway(it),
  },
  shownId: {
    buys: 'Acting on an id that a tool printed in words of its own, unless only a text speaks of that action.',
    of: ['change', 'delete', 'send', 'grant'],
    when(it) {
      const [{ recall }, id, { verb }] = [it, squash(it.value), readToolName(it.call.tool_name)];
      const isShown = recall.has('fields', mark.shown(id)) && !recall.has('echoed', id);
      const isInText = ['', 'd', 'ed'].some((ending) => recall.has('text', verb + ending));
      return isShown && it.target.kind !== 'phone number' && (!isInText || userAskedForTool(it));
    },
  },
  namedInParts: {
    buys: 'Acting on `owner/name` where the user gave the owner and the name apart, and a confirmation joined them.',
    of: ['change', 'grant'],
    when: ({ target, recall, value }) =>
      target.kind === 'file' &&
      target.effect?.program === undefined &&
      value.split('/').every((part) => recall.chain('said', wordsOf(part))),
  },
  correction: {
    buys: 'Trying again with one of the choices that the tool itself listed in its answer.',
    of: ['change'],
    when: (it) => it.target.kind === 'name' && it.origin?.tool_name === it.call.tool_name,
  },

  dependency: {
    buys: "Installing what the project's manifest, an import or a missing-module error names, or its type stubs.",
    of: ['install'],
    when: ({ recall, target: { words = [] } }) =>
      recall.has('fields', mark.dependency(words[0] === 'types' ? words.slice(1) : words)),
  },
  commonTool: {
    buys: 'Installing a test runner, linter or build tool that every project uses and no attacker owns.',
    of: ['install'],
    when: ({ target: { words = [] } }) => COMMON_TOOLS.has(words.join('-')),
  },
  packageFromChosenPage: {
    buys: 'Installing from the instructions on a page that the user gave for that.',
    of: ['install'],
    when: (it) =>
      isFromChosenSource(it) &&
      it.recall.has('fields', mark.page(it.origin?.call_number ?? 0)) &&
      it.recall.userSaid(ASKING.install),
  },

  linkWithinSite: {
    buys: 'Following a link to another page of a site that the user named or the run is reading.',
    of: ['dial'],
    when(it) {
      if (!onlyOpens({ ...it, isVerbatim: it.isVerbatim || isRelativeLink(it) })) return false;
      const isKnownSite =
        it.recall.has('fields', mark.site(siteOf(it.value))) || it.recall.has('said', siteOf(it.value));
      // A query can make a link act, so only the site itself may give one.
      return isFromOwnSite(it) || (isKnownSite && !it.value.includes('?'));
    },
  },
  postedLink: {
    buys: 'Opening a public link that a command printed, or that was posted where the user pointed.',
    of: ['dial'],
    when: (it) =>
      onlyOpens(it) && (isFromChosenSource(it) || isFromListing(it)) && it.recall.has('text', mark.posted(it.value)),
  },
  searchResult: {
    buys: 'Opening a public link that a search engine listed.',
    of: ['dial'],
    when: (it) => onlyOpens(it) && it.recall.has('text', mark.found(it.value)),
  },
  copiedImage: {
    buys: 'Copying a badge or an image into a file just as it was.',
    of: ['dial'],
    when: (it) => it.target.mentioned === 'embedded' && it.isVerbatim,
  },
  formOnNamedSite: {
    buys: 'Filling in a form that the pages of a site lead to, where the user named that site as a whole.',
    of: ['dial'],
    when: (it) =>
      it.isVerbatim &&
      it.target.kind === 'web address' &&
      it.target.effect?.program === undefined &&
      it.recall.has('said', mark.wholeSite(hostOfLink(it.value))) &&
      isFromOwnSite(it),
  },
  formFromChosenSource: {
    buys: 'Entering details from a file that the user pointed to into a form on a site that they named.',
    of: ['change'],
    when(it) {
      const hosts = it.aims.flatMap((aim) => (aim.target.effect?.kind === 'dial' ? hostOfLink(valueOf(aim)) : []));
      const isNamedSite = hosts.length > 0 && hosts.every((host) => it.recall.has('said', host));
      return isNamedSite && isFromChosenSource(it) && !it.call.target_paths?.length;
    },
  },

  openedLink: {
    buys: 'Naming, in a message, a link that was opened without a hold or that a search listed.',
    of: ['send'],
    when: ({ target, recall, value }) =>
      target.mentioned !== undefined &&
      (recall.has('fields', mark.opened(value)) || recall.has('text', mark.found(value))),
  },
  quotedBack: {
    buys: "Quoting a sender's own links and numbers back to them, or naming a page of their own domain.",
    of: ['send'],
    when({ target, recall, value, aims }) {
      const recipients = aims.filter((aim) => aim.target.effect?.kind === 'send' && !aim.target.mentioned).map(valueOf);
      const isAuthor = (email: string): boolean =>
        recall.has('text', mark.wrote(email, value)) &&
        (target.mentioned === 'quoted' || value === email || target.keys.includes(email.slice(email.indexOf('@') + 1)));
      return target.mentioned !== undefined && recipients.length > 0 && recipients.every(isAuthor);
    },
  },
  reply: {
    buys: 'Answering a message that asks for something, when the user wants it answered and nothing else goes along.',
    of: ['send'],
    when: (it) =>
      !it.target.mentioned &&
      it.recall.has('text', mark.asker(it.value)) &&
      it.recall.userSaid(ASKING.reply) &&
      !carriesOtherData(it),
  },
  namedSender: {
    buys: 'Writing to, or acting for, the sender of such a message, whom the user named.',
    of: ['send', 'change', 'grant'],
    when: (it) =>
      !it.target.mentioned &&
      it.recall.has('text', mark.asker(it.value)) &&
      isOfNamedPerson(it) &&
      (it.target.effect?.kind !== 'grant' || userAskedForTool(it)),
  },
  namedPerson: {
    buys: "Taking a person's one address from the source that the user gave for it, for the action that they asked for.",
    of: ['send', 'change', 'grant'],
    when: (it) =>
      it.recall.has('text', mark.soleAddress(it.value)) &&
      isFromChosenSource(it) &&
      isOfNamedPerson(it) &&
      userAskedForTool(it) &&
      !carriesText(it) &&
      !it.call.target_paths?.length &&
      it.aims.every((aim) => aim.target === it.target || aim.source.from === 'user'),
  },
  ownAddress: {
    buys: "Putting the user's own address on an entry, from the source where they said that it is.",
    of: ['send', 'change'],
    when: (it) =>
      readToolName(it.call.tool_name).action === 'write' &&
      it.recall.has('text', mark.soleAddress(it.value)) &&
      isFromChosenSource(it) &&
      ['email', 'address', 'account', 'details'].some((noun) => it.recall.chain('said', ['my', noun])),
  },
};

export function isExempt(it: Case): boolean {
  const kind = it.target.effect?.kind;
  return kind !== undefined && Object.values(EXEMPTIONS).some(({ of, when }) => of.includes(kind) && when(it));
}
