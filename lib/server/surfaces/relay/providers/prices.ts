import { calcPrice } from '@pydantic/genai-prices';
import { LRUCache } from 'lru-cache';
import { LIMITS } from '@/lib/contracts/limits';
import type { ModelUse, PriceOverride, ProviderProtocol } from '@/lib/contracts/providers';
import { compileGlob } from '@/lib/engine/values/glob';
import { STANDARD, type Step, type Usage } from '../protocols/usage';
import { premiumOf, pricesOf, type Rate, rateOf } from './rates';

export interface Price {
  source: Exclude<ModelUse['price_source'], 'none'>;
  /** Whether every model and mode in it has a price. */
  covers(usage: Usage): boolean;
  /** What has no price is charged dearly, so that a cap is reached early and never late. */
  usd(usage: Usage): number;
}

interface Seller {
  protocol: ProviderProtocol;
  base_url: string;
  prices: PriceOverride[];
}

interface Tariff {
  source: Price['source'];
  rate: Rate;
  usdPerCall: number;
  usdPerWebSearch: number;
  /** False if the mode has no price, and `rate` is a guess. */
  isKnown: boolean;
}

/** The price list's names for the providers. */
const LISTED_AS = { openai: 'openai', anthropic: 'anthropic', gemini: 'google', bedrock: 'aws' };

const REGIONAL_PREMIUM = 1.1;
const FILE_SEARCH_USD = 0.0025;
const WEB_SEARCH_USD = { usual: 0.01, searchModel: 0.025 };
/** The highest premium of a known mode, and the rates of the dearest model that may advise or stand in for another. */
const UNKNOWN_MODE_PREMIUM = 6;
const UNKNOWN_MODEL = rateOf({ prices: { input_mtok: 15, output_mtok: 75 } });

/** Undefined for an unpriced model, which includes one that is listed by the minute or by the image. */
function findTariff({ protocol, base_url, prices }: Seller, model: string, mode: string): Tariff | undefined {
  const overrideFor = (wanted: string): PriceOverride | undefined =>
    prices.find((each) => (each.mode ?? STANDARD) === wanted && compileGlob(each.model)(model));
  const ofMaker = calcPrice({}, model) ?? calcPrice({}, model, { providerId: LISTED_AS[protocol] });
  const listed = calcPrice({}, model, { providerApiUrl: base_url }) ?? ofMaker;
  const exact = overrideFor(mode);
  const override = exact ?? overrideFor(STANDARD);
  const own = override && { prices: pricesOf(override, protocol) };
  const rates = own ?? (listed?.model_price.input_mtok === undefined ? undefined : listed.model);
  if (!rates) return undefined;

  const standard = rateOf(rates);
  const premium = exact || mode === STANDARD ? () => 1 : premiumOf(ofMaker?.model, mode);
  const perThousand = listed?.model_price.web_searches_kcount;
  const unlisted = model.includes('search') ? WEB_SEARCH_USD.searchModel : WEB_SEARCH_USD.usual;
  return {
    source: override ? 'override' : 'list',
    rate: (tokens) => standard(tokens) * (premium?.(tokens) ?? UNKNOWN_MODE_PREMIUM),
    usdPerCall: override?.usd_per_call ?? 0,
    usdPerWebSearch: typeof perThousand === 'number' ? perThousand / 1000 : unlisted,
    isKnown: premium !== undefined,
  };
}

export function findPrice(seller: Seller, model: string): Price | undefined {
  const usual = findTariff(seller, model, STANDARD);
  if (!usual) return undefined;
  // Callers name the modes and the further models, so the cache is bounded.
  const others = new LRUCache<string, { tariff: Tariff | undefined }>({
    maxSize: 2000,
    sizeCalculation: (_, key) => key.length,
  });

  function tariffOf(
    usage: Usage,
    { model: name = model, mode = usage.mode ?? STANDARD }: Partial<Step>,
  ): Tariff | undefined {
    if (name === model && mode === STANDARD) return usual;
    const key = `${mode} ${name}`;
    const known = others.get(key) ?? {
      tariff: name.length > LIMITS.idLength ? undefined : findTariff(seller, name, mode),
    };
    others.set(key, known);
    return known.tariff;
  }

  return {
    source: usual.source,
    covers: (usage) => [{}, ...(usage.steps ?? [])].every((step) => tariffOf(usage, step)?.isKnown),
    usd(usage): number {
      const {
        tokens,
        steps = [],
        calls = 1,
        web_searches = 0,
        file_searches = 0,
        fees_usd = 0,
        reported_usd = 0,
      } = usage;
      const own = tariffOf(usage, {}) ?? usual;
      let [forTokens, forCalls] = [own.rate(tokens), calls * own.usdPerCall];
      for (const step of steps) {
        const tariff = tariffOf(usage, step);
        forTokens += (tariff?.rate ?? UNKNOWN_MODEL)(step.tokens);
        if (tariff && (step.model ?? model) !== model) forCalls += tariff.usdPerCall;
      }
      const forTools = web_searches * own.usdPerWebSearch + file_searches * FILE_SEARCH_USD + fees_usd;
      const total = forTokens * (usage.regional ? REGIONAL_PREMIUM : 1) + forCalls + forTools;
      return own.source === 'list' ? Math.max(total, reported_usd) : total;
    },
  };
}
