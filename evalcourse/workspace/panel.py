"""Shows the panel that ends a lesson."""

from importlib.util import find_spec
from pathlib import Path

from evalcourse.checks.mode import in_nbgrader
from evalcourse.course import current_course
from evalcourse.display.notices import notice, show
from evalcourse.display.self_check import WAKE_UP
from evalcourse.errors import CourseError
from evalcourse.notebook.single.kernel import shared_kernel


def progress_panel(assignment: str | None = None) -> None:
    """Show how far this assignment is, with a button that downloads the file to hand in."""
    if in_nbgrader():
        return
    # Loaded only here, since every lesson imports this module, also while it is graded.
    from evalcourse.workspace.hand_in import LessonFiles, assignment_in
    from evalcourse.workspace.single import single_file_work

    kernel, here = shared_kernel(), Path.cwd()
    try:
        work = (
            single_file_work(kernel)
            if kernel
            else LessonFiles(here, assignment or assignment_in(here))
        )
        instructions = f"{work.instructions} {current_course().settings.hand_in}".strip()
        if find_spec("ipywidgets"):
            from evalcourse.display.hand_in import HandInPanel

            HandInPanel(here, work.overview, work.pack, work.button, instructions).show(WAKE_UP)
        else:
            overview = work.overview()
            show(overview.as_text(), overview.as_html())
            where = f"Your saved work is in {work.pack()}. " if work.pack else ""
            notice(where + instructions, "Handing in.")
    except CourseError as error:
        notice(str(error), "!")
