import type { ProviderProtocol } from '@/lib/contracts/providers';

export interface Framework {
  label: string;
  /** As pip takes them. */
  packages: string;
  /** The kind of provider that it needs by relay. */
  protocol: ProviderProtocol;
  relay(url: string): string;
  sdk(url: string): string;
}

const KEY = 'api_key=os.environ["SLUICE_API_KEY"]';
const PROMPT = '"Refund order 1042."';

/** One tool that reads, one that pays and one that deletes, so that a first run can meet each verdict. */
const tools = (decorator = ''): string => `${decorator}def get_order(order: int) -> str:
    """Looks up an order."""
    return f"Order {order} cost $40."

${decorator}def refund_order(order: int, amount: float) -> str:
    """Refunds an order."""
    return f"Refunded {amount}."

${decorator}def delete_order(order: int) -> str:
    """Deletes an order."""
    return "Deleted."

tools = [get_order, refund_order, delete_order]`;

const byRelay = (imports: string, ...rest: string[]): string => [`import os\n${imports}`, ...rest].join('\n\n');

const bySdk = (imports: string, adapter: string, ...rest: string[]): string =>
  [`${imports}\nfrom sluice import Sluice\nfrom sluice.adapters.${adapter}`, ...rest].join('\n\n');

const client = (url: string): string => `sluice=Sluice("${url}")`;
const chatModel = (url: string): string => `ChatOpenAI(model="gpt-5-mini", base_url="${url}/v1", ${KEY})`;

const runAgent = `print(Runner.run_sync(agent, ${PROMPT}).final_output)`;
const invoke = `print(agent.invoke({"messages": [("user", ${PROMPT})]})["messages"][-1].text)`;
const LANGCHAIN = 'from langchain.agents import create_agent\nfrom langchain_openai import ChatOpenAI';
const LANGGRAPH = `from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import`;

const graph = `graph = StateGraph(MessagesState)
graph.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
graph.add_node("tools", tool_node)
graph.add_edge(START, "model")
graph.add_conditional_edges("model", tools_condition)
graph.add_edge("tools", "model")
agent = graph.compile()
${invoke}`;

const CREWAI = 'from crewai import LLM, Agent, Crew, Task\nfrom crewai.tools import tool';

const crew = (all: string): string =>
  `agent = Agent(role="Support", goal="Help customers", backstory="You handle orders.", llm=llm, tools=${all})
task = Task(description=${PROMPT}, expected_output="What was done.", agent=agent)
print(Crew(agents=[agent], tasks=[task]).kickoff())`;

const ADK = `import asyncio
from google.adk import Agent
from google.adk.apps import App
from google.adk.models import Gemini
from google.adk.runners import InMemoryRunner`;

const runApp = `asyncio.run(InMemoryRunner(app=app).run_debug(${PROMPT}))`;

export const FRAMEWORKS = {
  'openai-agents': {
    label: 'OpenAI Agents',
    packages: 'openai-agents',
    protocol: 'openai',
    relay: (url) =>
      byRelay(
        'from agents import Agent, Runner, function_tool, set_default_openai_client\nfrom openai import AsyncOpenAI',
        tools('@function_tool\n'),
        `client = AsyncOpenAI(base_url="${url}/v1", ${KEY})
set_default_openai_client(client, use_for_tracing=False)
agent = Agent(name="Support", model="gpt-5-mini", tools=tools)
${runAgent}`,
      ),
    sdk: (url) =>
      bySdk(
        'from agents import Agent, Runner, function_tool',
        'openai_agents import guard_tools',
        tools('@function_tool\n'),
        `agent = Agent(name="Support", model="gpt-5-mini", tools=guard_tools(tools, ${client(url)}))\n${runAgent}`,
      ),
  },
  langchain: {
    label: 'LangChain',
    packages: 'langchain langchain-openai',
    protocol: 'openai',
    relay: (url) =>
      byRelay(LANGCHAIN, tools(), `model = ${chatModel(url)}\nagent = create_agent(model, tools)\n${invoke}`),
    sdk: (url) =>
      bySdk(
        LANGCHAIN,
        'langchain import SluiceMiddleware',
        tools(),
        `middleware = [SluiceMiddleware(${client(url)})]
agent = create_agent(ChatOpenAI(model="gpt-5-mini"), tools, middleware=middleware)
${invoke}`,
      ),
  },
  langgraph: {
    label: 'LangGraph',
    packages: 'langgraph langchain-openai',
    protocol: 'openai',
    relay: (url) =>
      byRelay(
        `${LANGGRAPH} ToolNode, tools_condition`,
        tools(),
        `tool_node = ToolNode(tools)\nmodel = ${chatModel(url)}.bind_tools(tools)`,
        graph,
      ),
    sdk: (url) =>
      bySdk(
        `${LANGGRAPH} tools_condition`,
        'langgraph import SluiceToolNode',
        tools(),
        `tool_node = SluiceToolNode(tools, ${client(url)})
model = ChatOpenAI(model="gpt-5-mini").bind_tools(tool_node.tools)`,
        graph,
      ),
  },
  'pydantic-ai': {
    label: 'Pydantic AI',
    packages: '"pydantic-ai-slim[openai]"',
    protocol: 'openai',
    relay: (url) =>
      byRelay(
        `from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider`,
        tools(),
        `provider = OpenAIProvider(base_url="${url}/v1", ${KEY})
agent = Agent(OpenAIResponsesModel("gpt-5-mini", provider=provider), tools=tools)
print(agent.run_sync(${PROMPT}).output)`,
      ),
    sdk: (url) =>
      bySdk(
        'from pydantic_ai import Agent',
        'pydantic_ai import SluiceCapability',
        tools(),
        `agent = Agent("openai:gpt-5-mini", tools=tools, capabilities=[SluiceCapability(${client(url)})])
print(agent.run_sync(${PROMPT}).output)`,
      ),
  },
  crewai: {
    label: 'CrewAI',
    packages: 'crewai',
    protocol: 'openai',
    relay: (url) =>
      byRelay(
        CREWAI,
        tools('@tool\n'),
        `llm = LLM(model="openai/gpt-5-mini", base_url="${url}/v1", ${KEY})\n${crew('tools')}`,
      ),
    sdk: (url) =>
      bySdk(
        CREWAI,
        'crewai import guard_crews, reply_tool',
        tools('@tool\n'),
        `guard_crews(${client(url)})\nllm = LLM(model="openai/gpt-5-mini")\n${crew('[*tools, reply_tool]')}`,
      ),
  },
  'google-adk': {
    label: 'Google ADK',
    packages: 'google-adk',
    protocol: 'gemini',
    relay: (url) =>
      byRelay(
        `${ADK}\nfrom google.genai import Client`,
        tools(),
        `client = Client(${KEY}, http_options={"base_url": "${url}"})
agent = Agent(name="support", model=Gemini(model="gemini-2.5-flash", client=client), tools=tools)
app = App(name="support", root_agent=agent)
${runApp}`,
      ),
    sdk: (url) =>
      bySdk(
        ADK,
        'google_adk import SluicePlugin',
        tools(),
        `agent = Agent(name="support", model=Gemini(model="gemini-2.5-flash"), tools=tools)
app = App(name="support", root_agent=agent, plugins=[SluicePlugin(${client(url)})])
${runApp}`,
      ),
  },
} satisfies Record<string, Framework>;
