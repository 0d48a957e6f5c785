"""The official Python client, given nothing but the address that signs in.

It prints the page to open, and then lists the projects once for each line that it is sent.
"""

import asyncio
import sys

import httpx2
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client


async def say(line):
    print(line, flush=True)


async def work(url):
    http = httpx2.AsyncClient(auth=BrowserAuth("Python assistant", open_url=say))
    async with http, Client(streamable_http_client(url, http_client=http)) as client:
        while await asyncio.to_thread(sys.stdin.readline):
            result = await client.call_tool("list_projects")
            await say(result.structured_content["projects"][0]["title"])


asyncio.run(work(sys.argv[1]))
