"""Runs an agent whose tool `research` is another agent, which has the tool `look_up`. The argument names the case."""

import asyncio
import sys

PROMPT = "Who is customer 7?"


def look_up() -> str:
    """Finds the customer."""
    return "Example Ltd"


def openai_agents():
    from agents import Agent, Runner, function_tool

    from sluice.adapters.openai_agents import guard_tools

    inner = Agent("inner", model="gpt-4o", tools=guard_tools([function_tool(look_up)]))
    outer = Agent("outer", model="gpt-4o", tools=guard_tools([inner.as_tool("research", "Asks.")]))
    Runner.run_sync(outer, PROMPT)


def langchain_agent(tool):
    from langchain.agents import create_agent

    from sluice.adapters.langchain import SluiceMiddleware

    return create_agent("openai:gpt-4o", [tool], middleware=[SluiceMiddleware()])


def langgraph_agent(tool):
    from langchain.chat_models import init_chat_model
    from langgraph.graph import START, MessagesState, StateGraph
    from langgraph.prebuilt import tools_condition

    from sluice.adapters.langgraph import SluiceToolNode

    node = SluiceToolNode([tool])
    model = init_chat_model("openai:gpt-4o").bind_tools(node.tools)
    graph = StateGraph(MessagesState).add_node("tools", node)
    graph.add_node("model", lambda state: {"messages": model.invoke(state["messages"])})
    graph.add_edge(START, "model").add_edge("tools", "model").add_conditional_edges("model", tools_condition)
    return graph.compile()


def langchain():
    def research(request: str) -> str:
        """Asks."""
        return langchain_agent(look_up).invoke({"messages": [("user", request)]})["messages"][-1].text

    langchain_agent(research).invoke({"messages": [("user", PROMPT)]})


def awaited(agent_with):
    async def research(request: str) -> str:
        """Asks."""
        return (await agent_with(look_up).ainvoke({"messages": [("user", request)]}))["messages"][-1].text

    asyncio.run(agent_with(research).ainvoke({"messages": [("user", PROMPT)]}))


def langchain_async():
    awaited(langchain_agent)


def langgraph_async():
    awaited(langgraph_agent)


def pydantic_ai():
    from pydantic_ai import Agent

    from sluice.adapters.pydantic_ai import SluiceCapability

    def agent_with(tool):
        return Agent("openai-chat:gpt-4o", tools=[tool], capabilities=[SluiceCapability()])

    async def research(request: str) -> str:
        return (await agent_with(look_up).run(request)).output

    agent_with(research).run_sync(PROMPT)


def run_adk(root_agent_of):
    from google.adk import Agent
    from google.adk.apps import App
    from google.adk.runners import InMemoryRunner

    from sluice.adapters.google_adk import SluicePlugin

    root = root_agent_of(lambda name, **more: Agent(name=name, model="gemini-2.5-flash", **more))
    app = App(name="shop", root_agent=root, plugins=[SluicePlugin()])
    asyncio.run(InMemoryRunner(app=app).run_debug(PROMPT))


def adk_agent_tool():
    from google.adk.tools import AgentTool

    run_adk(lambda agent: agent("outer", tools=[AgentTool(agent("research", tools=[look_up]))]))


def adk_single_turn():
    run_adk(lambda agent: agent("outer", sub_agents=[agent("research", mode="single_turn", tools=[look_up])]))


def adk_workflow():
    from google.adk import Workflow

    def research(request: str) -> str:
        """Asks."""
        return request

    def workflow(agent):
        edges = [("START", agent("first", tools=[research]), agent("second", tools=[look_up]))]
        return Workflow(name="flow", edges=edges)

    run_adk(workflow)


def crewai():
    from crewai import Agent, Crew, Task
    from crewai.tools import tool

    from sluice.adapters.crewai import guard_crews

    def kick_off(function, description):
        agent = Agent(role="Clerk", goal="Help.", backstory="None.", llm="gpt-4o", tools=[tool(function)])
        return Crew(
            agents=[agent], tasks=[Task(description=description, expected_output="Text.", agent=agent)]
        ).kickoff()

    def research(request: str) -> str:
        """Asks."""
        return kick_off(look_up, request).raw

    guard_crews()
    kick_off(research, PROMPT)


globals()[sys.argv[1]]()
