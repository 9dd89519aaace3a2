import base64
import json
from pathlib import Path
from urllib.parse import parse_qsl, unquote

import pytest
import yaml
from langchain_core.utils.function_calling import convert_to_openai_tool

from agent_runtime import Agent
from agent_runtime.registry import DefinitionError, InvalidArguments, ToolError, ToolRegistry, toolkits
from agent_runtime.testing import ScriptedModel

TEXT = {"type": "string"}
FORM = "application/x-www-form-urlencoded"
COLORS, RGB = ["blue", "black"], {"R": 100, "G": 200}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def body(schema, kind="application/json", required=True, **media):
    return {"requestBody": {"required": required, "content": {kind: {"schema": schema, **media}}}}


def fields(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


@pytest.fixture
def spec(web):
    def make(operation=None, method="post", path="/orders", version="3.0.3", **top):
        paths = {path: {method: {"operationId": "op", **(operation or {})}}}
        return {
            "openapi": version,
            "info": {"title": "Shop"},
            "servers": [{"url": f"{web.url}/v1/"}],
            "paths": paths,
        } | top

    return make


@pytest.fixture
def sent(web, spec):
    def send(args, operation=None, *, options=None, **about):
        ToolRegistry(toolkits.openapi(spec(operation, **about), **(options or {}))).call("op", args)
        return web.requests[-1]

    return send


@pytest.mark.parametrize(
    ("where", "style", "explode", "of_list", "of_object"),
    [
        ("path", None, None, "blue,black", "R,100,G,200"),
        ("path", "simple", True, "blue,black", "R=100,G=200"),
        ("path", "label", False, ".blue,black", ".R,100,G,200"),
        ("path", "label", True, ".blue.black", ".R=100.G=200"),
        ("path", "matrix", False, ";color=blue,black", ";color=R,100,G,200"),
        ("path", "matrix", True, ";color=blue;color=black", ";R=100;G=200"),
        ("query", None, None, "color=blue&color=black", "R=100&G=200"),
        ("query", "form", False, "color=blue,black", "color=R,100,G,200"),
        ("query", "spaceDelimited", False, "color=blue%20black", "color=R%20100%20G%20200"),
        ("query", "pipeDelimited", False, "color=blue%7Cblack", "color=R%7C100%7CG%7C200"),
        ("query", "deepObject", True, "color%5B0%5D=blue&color%5B1%5D=black", "color%5BR%5D=100&color%5BG%5D=200"),
        ("header", None, None, "blue,black", "R,100,G,200"),
        ("header", "simple", True, "blue,black", "R=100,G=200"),
        ("cookie", "form", False, "color=blue,black", "color=R,100,G,200"),
    ],
)
def test_a_parameter_is_sent_in_its_place_and_style(sent, where, style, explode, of_list, of_object):
    parameter = {"name": "color", "in": where, "style": style, "explode": explode, "schema": {}}
    operation = {"parameters": [{key: value for key, value in parameter.items() if value is not None}]}

    for value, expected in ((COLORS, of_list), (RGB, of_object)):
        request = sent({"color": value}, operation, method="get", path="/x/{color}" if where == "path" else "/x")
        found = {"path": request.path.removeprefix("/v1/x/"), "query": request.path.removeprefix("/v1/x?")}
        found |= {"header": request.headers["color"], "cookie": request.headers["Cookie"]}
        assert found[where] == expected


def test_a_value_stays_in_its_place_whatever_it_holds(sent):
    places = {"id": "path", "page[size]": "query", "$filter": "query", "session": "cookie"}
    operation = {"parameters": [{"name": name, "in": where, "schema": TEXT} for name, where in places.items()]}
    nasty = "a/b?c&d=e#f; ${HOME} {{id}}"

    request = sent(dict.fromkeys(["id", "page_size", "filter", "session"], nasty), operation, path="/orders/{id}")

    path, query = request.path.split("?")
    assert [unquote(step) for step in path.split("/")] == ["", "v1", "orders", nasty]
    assert parse_qsl(query) == [("page[size]", nasty), ("$filter", nasty)]
    assert ";" not in request.headers["Cookie"]
    with pytest.raises(ToolError, match="may not be empty"):
        sent({"id": ".."}, operation, path="/orders/{id}")


def test_a_description_cannot_read_the_environment(sent, spec, monkeypatch):
    monkeypatch.setenv("SECRET", "hunter2")

    assert "hunter2" not in sent({"SECRET": "x"}, path="/a${SECRET}").path
    with pytest.raises(DefinitionError, match="no whole address"):
        toolkits.openapi(spec(servers=[{"url": "http://127.0.0.1/${SECRET}"}]))


def test_a_json_body_has_only_what_was_given(sent):
    order = fields(["id", "item"], id=TEXT | {"readOnly": True}, item=TEXT, gift={"type": "boolean", "default": False})
    note = fields(note=TEXT | {"nullable": True}, order=TEXT)
    operation = body({"allOf": [ref("Order"), note]}) | {"parameters": [{"name": "order", "in": "path"}]}
    about = {"method": "patch", "path": "/orders/{order}", "components": {"schemas": {"Order": order}}}

    request = sent({"order": "7", "item": "tea", "note": None, "body_order": "8"}, operation, **about)

    assert (request.path, json.loads(request.body)) == ("/v1/orders/7", {"item": "tea", "note": None, "order": "8"})
    with pytest.raises(InvalidArguments, match=r"id: there is no such argument.*item: is required"):
        sent({"order": "7", "id": "1"}, operation, **about)


@pytest.mark.parametrize(
    ("operation", "args", "kind", "content"),
    [
        (body({"type": "array"}), {"body": [1]}, "application/json", b"[1]"),
        (body(TEXT), {"body": "a"}, "application/json", b'"a"'),
        (body({"oneOf": [fields(a=TEXT), fields(b=TEXT)]}), {"body": {"a": "1"}}, "application/json", b'{"a": "1"}'),
        (body(fields(a=TEXT)), {}, "application/json", b"{}"),
        (body(fields(a=TEXT), required=False), {}, None, b""),
        (body({"type": "array"}, required=False), {}, None, b""),
        (
            body(fields(a=TEXT), "application/merge-patch+json"),
            {"a": "1"},
            "application/merge-patch+json",
            b'{"a": "1"}',
        ),
        (body(TEXT, "text/plain"), {"body": "Hi"}, "text/plain", b"Hi"),
        (body({"type": "object"}, FORM), {"body": {"a": {"b": 1}}}, FORM, b"a%5Bb%5D=1"),
    ],
)
def test_each_kind_of_body(sent, operation, args, kind, content):
    request = sent(args, operation)

    assert (request.headers["Content-Type"], request.body) == (kind, content)


def test_a_form_is_nested_with_brackets(sent):
    schema = fields(metadata={}, items={}, expand={}, tags={}, paid={})
    args = {
        "metadata": {"order": 7},
        "items": [{"price": "p1"}],
        "expand": ["charge"],
        "tags": ["a", "b"],
        "paid": True,
    }

    request = sent(args, body(schema, FORM, encoding={"expand": {"style": "deepObject", "explode": True}}))

    assert unquote(request.body) == "metadata[order]=7&items[0][price]=p1&expand[0]=charge&tags=a&tags=b&paid=true"


def test_a_write_carries_its_key_and_a_504_leaves_it_in_doubt_but_not_a_read(web, spec):
    key = {"name": "X-Idempotency-Key", "in": "header", "required": True, "schema": TEXT}
    paths = {"/pay": {"get": {"operationId": "look"}, "post": {"operationId": "pay", "parameters": [key]}}}
    web.answer = lambda request: (504, b"", {})

    run = Agent(ScriptedModel([{"name": "look"}, {"name": "pay"}]), [toolkits.openapi(spec(paths=paths))]).run("Go")

    assert [call.status for call in run.calls] == ["failed", "in_doubt"]
    assert [request.headers["X-Idempotency-Key"] for request in web.requests] == [None, run.calls[1].idempotency_key]


@pytest.mark.parametrize(
    ("scheme", "auth", "header", "expected"),
    [
        ({"type": "http", "scheme": "Bearer"}, "${KEY}", "Authorization", "Bearer k3y"),
        ({"type": "oauth2", "flows": {}}, {"main": "${KEY}"}, "Authorization", "Bearer k3y"),
        ({"type": "http", "scheme": "basic"}, {"username": "${KEY}"}, "Authorization", "Basic azN5Og=="),
        ({"type": "apiKey", "in": "header", "name": "X-Key"}, "${KEY}", "X-Key", "k3y"),
        ({"type": "apiKey", "in": "cookie", "name": "sid"}, "${KEY}", "Cookie", "sid=k3y"),
        ({"type": "apiKey", "in": "query", "name": "key"}, "${KEY}", None, "/v1/orders?key=k3y"),
    ],
)
def test_credentials_go_where_the_scheme_says_and_nowhere_else(sent, monkeypatch, scheme, auth, header, expected):
    monkeypatch.setenv("KEY", "k3y")
    about = {"components": {"securitySchemes": {"main": scheme}}, "security": [{"main": []}], "options": {"auth": auth}}

    request = sent({}, **about)
    assert (request.headers[header] if header else request.path) == expected

    request = sent({}, paths={"/a": {"get": {"operationId": "op", "security": []}, "put": {}}}, **about)
    assert (request.path, request.headers[header or "Authorization"]) == ("/v1/a", None)


def test_the_operations_share_one_oauth_token(web, spec):
    scheme = {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "/token", "scopes": {}}}}
    about = {"components": {"securitySchemes": {"main": scheme}}, "security": [{"main": ["pay"]}]}
    web.answer = lambda request: {"access_token": "t0ken"}
    auth = {"clientId": "shares", "clientSecret": "s"}
    tools = ToolRegistry(toolkits.openapi(spec(paths={"/a": {"get": {}, "post": {}}}, **about), auth=auth))

    for name in ("get_a", "post_a"):
        tools.call(name)

    assert [(request.path, request.headers["Authorization"]) for request in web.requests] == [
        ("/token", f"Basic {base64.b64encode(b'shares:s').decode()}"),
        *[("/v1/a", "Bearer t0ken")] * 2,
    ]
    assert b"scope=pay" in web.requests[0].body


def test_an_operation_that_cannot_be_expressed_costs_only_itself(spec, caplog):
    paths = {
        "/files": {"post": body(fields(file=TEXT), "multipart/form-data"), "get": {}},
        "/far": {"post": body({"$ref": "other.yaml#/Order"}), "put": body(ref("Gone")), "get": {"parameters": [{}]}},
    }

    assert list(toolkits.openapi(spec(paths=paths))) == ["get_files"]
    assert len(caplog.records) == 4
    assert all(word in caplog.text for word in ("POST /files", "multipart", "another file", "Gone"))


def test_recursive_components_are_checked_and_do_not_swell_what_a_model_is_sent(spec):
    schemas = {f"C{n}": fields(n={"type": "integer"}, **{f"c{m}": ref(f"C{m}") for m in range(30)}) for n in range(30)}
    schemas["Tree"] = fields(name=TEXT, children={"type": "array", "items": ref("Tree")})
    paths = {"/dense": {"post": body(ref("C0"))}, "/tree": {"post": body(ref("Tree"))}}
    tools = ToolRegistry(toolkits.openapi(spec(paths=paths, components={"schemas": schemas})))

    assert [
        len(json.dumps(tools.describe(name)["shown"])) < most
        for name, most in (("post_dense", 10_000), ("post_tree", 600))
    ] == [True, True]
    assert len(json.dumps(convert_to_openai_tool(tools.as_tools()[0]))) < 100_000
    with pytest.raises(InvalidArguments, match=r"children\[0\]\.children\[0\]\.name: 5 is not"):
        tools.validate("post_tree", {"children": [{"children": [{"name": 5}]}]})


@pytest.mark.parametrize(
    ("version", "schema", "good", "bad"),
    [
        ("3.0.3", {"type": "number", "minimum": 0, "exclusiveMinimum": True}, 0.1, 0),
        ("3.1.0", {"type": ["number", "null"], "exclusiveMinimum": 0}, None, 0),
        ("3.0.3", {"type": "string", "enum": ["a"], "nullable": True}, None, "b"),
        ("3.0.3", {"allOf": [ref("Word")], "nullable": True}, None, 5),
        ("3.0.3", {"type": "string", "enum": [1, True]}, "true", "2"),
    ],
)
def test_each_versions_words_are_understood(spec, version, schema, good, bad):
    made = spec(body(fields(value=schema)), version=version, components={"schemas": {"Word": TEXT}})
    tools = ToolRegistry(toolkits.openapi(made))

    assert tools.validate("op", {"value": good}) == {"value": good}
    with pytest.raises(InvalidArguments):
        tools.validate("op", {"value": bad})


def test_a_tool_file_chooses_by_tag_and_name_and_its_description_may_lie_beside_it(spec):
    operations = {"get": {"tags": ["orders"]}, "post": {"tags": ["orders"]}, "put": {"tags": ["orders"]}, "delete": {}}
    Path("tools").mkdir()
    Path("tools/api.yaml").write_text(yaml.safe_dump(spec(paths={"/a": operations})))
    assert list(ToolRegistry("tools/api.yaml")) == ["get_a", "post_a", "put_a", "delete_a"]
    with pytest.raises(DefinitionError, match="OpenAPI description, and no tool file names it"):
        ToolRegistry("tools")

    entry = (
        "{toolkit: openapi, spec: api.yaml, tags: [orders], exclude: [put_a], configure: {post_a: {approval: true}}}"
    )
    Path("tools/shop.yaml").write_text(entry)
    tools = ToolRegistry("tools")

    assert {name: (tools.describe(name)["read_only"], tools.describe(name)["approval"]) for name in tools} == {
        "get_a": (True, False),
        "post_a": (False, True),
    }


def test_a_description_at_a_url_has_its_relative_server_there(web, spec):
    web.answer = lambda request: spec(servers=[{"url": "/{v}", "variables": {"v": {"default": "v2"}}}])

    ToolRegistry(toolkits.openapi(f"{web.url}/docs/openapi.json")).call("op")

    assert web.requests[-1].path == "/v2/orders"


@pytest.mark.parametrize(
    ("top", "options", "said"),
    [
        ({"openapi": None, "swagger": "2.0"}, {}, "Swagger 2.0"),
        ({"openapi": "4.0"}, {}, "only 3.0 and 3.1"),
        ({"paths": {}}, {}, "no 'paths'"),
        ({"servers": []}, {}, "Give the toolkit a 'url'"),
        ({"servers": [7]}, {}, "malformed"),
        ({}, {"url": "shop.example"}, "must start with http"),
        ({}, {"tags": ["order"]}, "no operation has the tag 'order'"),
        ({}, {"auth": "${KEY}"}, "'auth' fits no operation's security"),
        ({}, {"auth": {"main": "${KEY}"}}, "'main' is no security scheme"),
    ],
)
def test_what_is_wrong_with_the_whole_is_an_error(spec, top, options, said):
    with pytest.raises(DefinitionError, match=said):
        toolkits.openapi(spec(**top), **options)


def parameter(name, where, schema=TEXT):
    return {"name": name, "in": where, "schema": schema}


def test_only_a_header_for_the_key_is_given_the_key(sent):
    headers = [parameter("Idempotency-Key", "header"), parameter("Idempotency-TTL", "header", {"type": "integer"})]

    request = sent({"Idempotency-TTL": 60}, {"parameters": headers})

    assert (len(request.headers["Idempotency-Key"]), request.headers["Idempotency-TTL"]) == (32, "60")


@pytest.mark.parametrize("empty", [[], None])
def test_a_write_is_not_sent_without_a_filter_that_was_given_empty(sent, web, empty):
    ids = parameter("ids", "query", {"type": "array", "nullable": True}) | {"required": True}

    with pytest.raises(ToolError, match="ids is empty"):
        sent({"ids": empty}, {"parameters": [ids]}, method="delete")

    assert web.requests == []


def test_a_form_clears_the_fields_that_are_given_empty(sent):
    form = fields(coupon=TEXT | {"nullable": True}, tags={"type": "array"})

    assert sent({"coupon": None, "tags": []}, body(form, FORM), method="patch").body == b"coupon=&tags="


def test_a_form_that_is_one_argument_keeps_its_encodings(sent):
    form = fields(["tags"], tags={"type": "array"}, more={"type": "object"})
    encoding = {"tags": {"explode": False}, "more": {"contentType": "application/json"}}

    request = sent({"body": {"tags": ["a", "b"], "more": {"n": 1}}}, body(form, FORM, False, encoding=encoding))

    assert unquote(request.body.decode()) == 'tags=a,b&more={"n":1}'


def test_a_url_keeps_its_query_and_parameters_keep_their_own_names_and_whole_numbers(sent, web):
    parameters = [parameter("$top", "query", {"type": "integer"}), parameter("top", "query", {"type": "integer"})]

    request = sent({"top": 5.0}, {"parameters": parameters}, options={"url": f"{web.url}/v2?version=3"})

    assert request.path == "/v2/orders?version=3&top=5"


def test_a_read_only_field_is_not_required_by_another_part_of_its_whole(sent):
    line = {"allOf": [fields(id=TEXT | {"readOnly": True}, sku=TEXT), {"required": ["id", "sku"]}]}

    assert json.loads(sent({"line": {"sku": "7"}}, body(fields(line=line))).body) == {"line": {"sku": "7"}}


@pytest.mark.parametrize("header", ["Cookie", "cookie"])
def test_a_cookie_of_the_users_goes_with_that_of_the_scheme(sent, header):
    components = {"securitySchemes": {"session": {"type": "apiKey", "in": "cookie", "name": "sid"}}}

    request = sent({}, components=components, options={"auth": "k", "headers": {header: "region=eu"}})

    assert request.headers["Cookie"] == "region=eu; sid=k"


def test_json_is_asked_for_when_the_response_is_a_reference(sent):
    components = {"responses": {"Order": {"content": {"application/xml": {}, "application/json": {}}}}}
    responses = {"200": {"$ref": "#/components/responses/Order"}, "201": {"$ref": "#/components/responses/Gone"}}

    assert sent({}, {"responses": responses}, components=components).headers["Accept"] == "application/json"


def test_a_read_only_field_is_no_argument_however_deep_it_is_inherited(sent):
    schemas = {"Base": fields(id=TEXT | {"readOnly": True}, note=TEXT), "Middle": {"allOf": [ref("Base")]}}
    operation = body({"allOf": [ref("Middle")], "required": ["id", "note"]})

    assert json.loads(sent({"note": "a"}, operation, components={"schemas": schemas}).body) == {"note": "a"}


def test_any_of_and_one_of_on_one_schema_both_hold(spec):
    choices = {"anyOf": [{"required": ["a"]}, {"required": ["b"]}], "oneOf": [{"required": ["c"]}, {"required": ["d"]}]}
    tools = ToolRegistry(toolkits.openapi(spec(body(fields(order={"type": "object", **choices})))))

    assert tools.validate("op", {"order": {"a": 1, "c": 1}}) == {"order": {"a": 1, "c": 1}}
    for order in ({"a": 1}, {"c": 1}):
        with pytest.raises(InvalidArguments):
            tools.validate("op", {"order": order})
