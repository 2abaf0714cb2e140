from roomtone_plugins.meetings.build import Build
from roomtone_plugins.meetings.forms import NewTask


def test_a_task_with_no_id_does_not_collide_with_one_that_chose_its_own():
    build = Build(id="one", workspace=".")
    build.add_task(NewTask(id="task-2", title="Draw it"))
    assert build.add_task(NewTask(title="Paint it")).id == "task-3"
