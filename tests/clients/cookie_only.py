"""The official Python client, given nothing but the URL. Prints the link that it ends with."""

import asyncio
import json
import sys
import uuid

from mcp import Client


async def work(url, mode, protocol):
    async with Client(url, mode=mode) as client:
        assert client.protocol_version == protocol, client.protocol_version

        async def call(name, **arguments):
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        created = await call("create_project", title="Lamp", steps=["Unplug it"], request_id=str(uuid.uuid4()))
        assert "open_workbench" in created["warning"]
        first = {"project_id": created["project"]["id"], "expected_revision": 1}
        await call("pause_project", **first, next_action="ねじを探す 🔩", request_id=str(uuid.uuid4()))

        stale = await client.call_tool("resume_project", {**first, "request_id": str(uuid.uuid4())})
        assert stale.is_error
        assert json.loads(stale.content[0].text)["current_revision"] == 2

        assert (await call("get_resume_briefing"))["checkpoint"]["next_action"] == "ねじを探す 🔩"
        assert len((await call("list_projects"))["projects"]) == 1
        print((await call("open_workbench"))["url"])


asyncio.run(work(*sys.argv[1:]))
