import logging
from pathlib import Path

import pytest
from langchain_core.documents import Document
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from agent_runtime.registry import DefinitionError, ToolRegistry
from agent_runtime.testing import ScriptedModel


def write_pdf(path, text):
    def named(**entries):
        return DictionaryObject(
            {NameObject(f"/{key}"): NameObject(v) if isinstance(v, str) else v for key, v in entries.items()}
        )

    writer = PdfWriter()
    page = writer.add_blank_page(300, 300)
    page[NameObject("/Resources")] = named(Font=named(F=named(Type="/Font", Subtype="/Type1", BaseFont="/Helvetica")))
    content = ContentStream(None, None)
    content.set_data(f"BT /F 12 Tf 10 100 Td ({text}) Tj ET".encode())
    page.replace_contents(content)
    writer.write(path)


@pytest.fixture
def folder():
    Path("kb/deep").mkdir(parents=True)
    Path("kb/a.md").write_text("# Returns\n\n" + "Filler words here. " * 200 + "\n\nDamaged parcels are refunded.")
    Path("kb/deep/b.html").write_text(
        "<style>p { hidden }</style><p>Caf&eacute; <b>open</b>ing hours</p><script>hidden()</script>"
    )
    Path("kb/zh.txt").write_bytes("北京的退款政策是三十天。".encode("utf-16"))
    Path("kb/ja.txt").write_text("東京の営業時間は九時からです。猫もいます。")
    write_pdf("kb/c.pdf", "Warranty lasts two years")
    Path("kb/bad.pdf").write_text("not a PDF")
    return "kb"


def tool(base, **conf):
    return ToolRegistry(
        [{"name": "t", "class": "RAGTool", "conf": {"knowledgeBase": "docs", **conf}}], resources={"docs": base}
    )


def found(tools, query):
    return [chunk["document_id"] for chunk in tools.call("t", {"query": query})["retrieved_chunks"]]


def test_a_folder_is_searched_in_every_format_and_script(folder, caplog):
    tools = tool(folder)
    wanted = {
        "refund my parcel?": ["a.md"],
        "cafe opening": ["deep/b.html"],
        "warranty": ["c.pdf"],
        "what are the warranty terms": ["c.pdf"],
        "退款要多久": ["zh.txt"],
        "営業時間": ["ja.txt"],
        "猫": ["ja.txt"],
        "hidden": [],
        '" OR NEAR(* -': [],
        "": [],
    }

    with caplog.at_level(logging.INFO):
        assert {query: found(tools, query) for query in wanted} == wanted

    assert "'bad.pdf' is left out" in caplog.text
    assert (caplog.text.count("Indexing"), "(6 of 6)" in caplog.text) == (6, True)


def test_the_index_follows_the_files_and_no_link_out_of_the_folder(folder):
    tools = tool(folder)
    found(tools, "anything")
    Path("kb/a.md").write_text("Now about llamas.")
    Path("kb/c.pdf").unlink()
    Path("kb/new.txt").write_text("Alpacas.")
    Path("outside.txt").write_text("Payroll.")
    Path("kb/link.txt").symlink_to("../outside.txt")

    assert [found(tools, query) for query in ("llamas", "parcels", "warranty", "alpacas", "payroll")] == [
        ["a.md"],
        [],
        [],
        ["new.txt"],
        [],
    ]


def test_the_answer_comes_from_the_passages(folder):
    result = tool(folder, top_k=1, llm=ScriptedModel(lambda messages: messages[0].text)).call(
        "t", {"query": "warranty {years}"}
    )

    assert "[c.pdf]\nWarranty lasts two years" in result["answer"] and result["answer"].endswith("warranty {years}")
    assert list(result["retrieved_chunks"][0]) == ["document_id", "content", "score"]


class Topics(Embeddings):
    def embed_query(self, text):
        return [
            float(any(word in text.lower() for word in words)) + 0.01
            for words in (("warranty", "guarantee"), ("caf", "coffee"))
        ]

    def embed_documents(self, texts):
        return list(map(self.embed_query, texts))


def test_with_embeddings_search_is_hybrid(folder):
    tools = tool(folder, embeddings=Topics(), top_k=1)

    assert [found(tools, "guarantee"), found(tools, "退款"), found(tool(folder), "guarantee")] == [
        ["c.pdf"],
        ["zh.txt"],
        [],
    ]


@pytest.mark.parametrize("as_retriever", [False, True])
def test_any_vector_store_or_retriever_serves(as_retriever):
    store = InMemoryVectorStore.from_documents(
        [Document("Coffee.", id="1"), Document("Warranty.", metadata={"source": "w"})], Topics()
    )

    assert found(tool(store.as_retriever() if as_retriever else store, top_k=1), "guarantee") == ["w"]


def test_conf_is_checked_at_registration(folder):
    with pytest.raises(DefinitionError, match=r"'gone' is not known.*resources"):
        tool("gone")
    with pytest.raises(DefinitionError, match="fastembed:MODEL"):
        tool(folder, embeddings="mini")
