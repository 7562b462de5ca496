"""What only GitLab has, and the fake as python-gitlab sees it."""

import gitlab
import pytest

from tests.support.fake_forge import REPO, stamp
from tests.support.home import wait_for
from tests.support.steps import replies, writes

pytestmark = pytest.mark.parametrize("forge", ["gitlab"], indirect=True)


def test_python_gitlab_can_do_all_that_the_source_does(forge):
    forge.page_size = 2
    issue = [forge.open_issue() for _ in range(5)][-1]
    forge.label(issue)
    forge.set_open(issue, False)
    forge.push("topic", {"app.txt": "mended"})
    with gitlab.Gitlab(forge.url, private_token=forge.token) as client:
        client.session.trust_env = False
        project = client.projects.get(REPO)
        assert len(project.issues.list(updated_after=stamp(forge.now), get_all=True)) == 5
        found = project.issues.get(5)
        found.notes.create({"body": "Hello."})
        assert [note.body for note in found.notes.list()] == forge.comments(issue) == ["Hello."]
        assert [event.label["name"] for event in found.resourcelabelevents.list()] == ["agent"]
        assert [event.state for event in found.resourcestateevents.list()] == ["closed"]
        fields = {"source_branch": "topic", "target_branch": project.default_branch}
        made = project.mergerequests.create(fields | {"title": "Draft: it", "description": ""})
        assert project.mergerequests.get(made.iid).sha == forge.pulls()[0].sha
        (writer,) = client.users.list(username="writer")
        assert project.members_all.get(writer.id).access_level == gitlab.const.AccessLevel.DEVELOPER
        forge.finish_ci(log="It failed.")
        (pipeline,) = project.pipelines.list()
        (job,) = project.pipelines.get(pipeline.id).jobs.list(scope="failed")
        assert project.jobs.get(job.id, lazy=True).trace() == b"It failed."
    with gitlab.Gitlab(forge.url, private_token="wrong") as client:
        client.session.trust_env = False
        with pytest.raises(gitlab.GitlabAuthenticationError):
            client.projects.get(REPO)


def test_a_reply_holds_no_quick_action_and_an_internal_note_reaches_no_agent(desk, forge):
    text = "/close\nSee a/b.\r\n/merge\n\r/approve\n  /label ~x"
    desk.script(r1=replies(writes("mended"), comment=text, draft={"title": "It\n/merge", "body": text}))
    desk.start(desk.example("fix-labelled-issues"), "both")
    issue = forge.open_issue()
    forge.happen(issue, "internal", "writer", text="For members only.")
    forge.label(issue)
    (comment,) = wait_for(lambda: forge.comments(issue))
    assert comment.startswith("\\/close\nSee a/b.\n\\/merge\n\\/approve\n  \\/label ~x\n")
    assert (forge.quick_actions, forge.pulls()[0].title) == ([], "Draft: It /merge")
    assert "For members only." not in desk.home.stored_text()
