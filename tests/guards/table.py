"""For each row of the threat model: edits that remove a guard, and who must notice."""

from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]


class Guard(NamedTuple):
    rows: str
    file: str
    old: str
    """Text that the file has exactly once."""
    new: str
    test: str
    """A test's name, perhaps with one `[case]`."""

    def removed_from(self, source):
        assert source.count(self.old) == 1, f"{self.file} must have {self.old!r} exactly once"
        return source.replace(self.old, self.new)

    @property
    def test_name(self):
        return self.test.partition("[")[0]

    @property
    def test_id(self):
        files = ROOT.glob("tests/*/test_*.py")
        [file] = [file for file in files if f"def {self.test_name}(" in file.read_text()]
        return f"{file.relative_to(ROOT)}::{self.test}"


A_PORT = '__import__("socket").create_server(("127.0.0.1", 0))'
ASKER, SERVER = "yazses/agents/asker.py", "yazses/daemon/server.py"
COORDINATOR, MACHINE = "yazses/dictation/coordinator.py", "yazses/dictation/machine.py"
INTERPRETER = "yazses/text/interpreter.py"
MODEL_CHECK = "test_the_microphone_closes_and_every_word_goes_where_it_was_meant"
QUESTION = "test_a_question_has_our_label_and_its_answer_is_no_command"
SEND_TO = "test_send_to_opens_one_inert_link_and_only_when_turned_on"
FILE_TOOLS, CONSENT = "yazses/agents/file_tools.py", "yazses/agents/consent.py"
FORMATS, QUEUE = "yazses/jobs/transcript/formats.py", "yazses/jobs/queue.py"
FORGED_LABEL = "test_spoken_words_cannot_pass_for_a_speaker_label"
PRIVATE_JOB = "test_reading_a_result_passes_the_gates_and_a_private_job_stays_private"
TOOL_RULES = "test_every_tool_keeps_the_rules_for_paths_ids_and_models"
ONE_WORKER = "test_files_share_the_daemons_one_worker"

# fmt: off
GUARDS = [
    Guard("M1", "bridge/stdio.py", "server = Server(write)",
          f"server, port = Server(write), {A_PORT}",
          "test_it_opens_no_port_and_loads_nothing_heavy"),
    Guard("M1", "yazses/daemon/main.py", "paths.put_up_signpost()", f"port = {A_PORT}",
          "test_a_stale_socket_heals_and_nothing_uses_the_network"),
    Guard("M2 M5 G1", SERVER, "return _failure(request.id, _explained(",
          'return wire.Message(id=1, result=repr(raised)) or _failure(request.id, _explained(',
          "test_a_failure_at_any_stage_is_fixed_text"),
    Guard("M2 M5 G1", "bridge/server.py", "results.failure(YazsesError(Fault.INTERNAL))",
          '{"content": [{"text": str(error)}], "isError": True}',
          "test_a_failure_in_the_bridge_is_fixed_text"),
    Guard("M3", "bridge/server.py", "ProtocolError(*protocol.UNKNOWN_METHOD)",
          "ProtocolError(-32601, method)",
          "test_a_protocol_fault_echoes_nothing_and_the_bridge_lives"),
    Guard("M3", "bridge/call.py", "ProtocolError(-32602, error.fault.value)",
          "ProtocolError(-32602, str(error.__cause__))",
          "test_bad_arguments_fail_as_each_revision_says_and_are_not_echoed"),
    Guard("M4", "yazses/wire.py", "error.fixed_text", "str(error)",
          "test_a_models_path_does_not_cross_the_socket"),
    Guard("M6", "yazses/config/schema.py", "ask_human: bool = False", "ask_human: bool = True",
          "test_by_default_nothing_can_ask"),
    Guard("M6", ASKER, "if not self._settings.ask_human:", "if False:",
          "test_by_default_nothing_can_ask"),
    Guard("M7", ASKER, "self._budget.reserve(_now())",
          "self._budget = Budget(1); self._budget.reserve(_now())",
          "test_only_a_question_that_made_a_sound_is_charged"),
    Guard("M7", ASKER, "uncharged.callback(self._budget.release)", "pass", MODEL_CHECK),
    Guard("M7", "yazses/agents/budget.py", " + self.reserved >=", " >=",
          "test_the_budget_counts_reservations_and_says_when_to_retry"),
    Guard("M8", COORDINATOR, "self.turn or self.holding or", "self.turn or", MODEL_CHECK),
    Guard("M8", COORDINATOR, " or self.dictations.pending or self.typist.busy", "",
          "test_no_question_starts_while_words_wait_to_be_typed"),
    Guard("M9", COORDINATOR, "if clip.purpose is not mic.Purpose.ANSWER:", "if True:", MODEL_CHECK),
    Guard("M9", MACHINE, "_hold(event, Purpose.INTERRUPTION)", "_hold(event, Purpose.DICTATION)",
          MODEL_CHECK),
    Guard("M9", MACHINE, "_hold(event, Purpose.ANSWER)", "_hold(event, Purpose.DICTATION)",
          MODEL_CHECK),
    Guard("M10", ASKER, 'log.debug("heard the answer %r", answer.text)',
          "from yazses.core.commands.interpreter import Mode; typist = self._parts.typist; "
          "await typist.hear(answer.text, await typist.focus(), Mode.COMMAND_ONLY, print)",
          QUESTION),
    Guard("M11", "yazses/recognition/whisper/evidence.py", "sum(score >= 0.5 for score in scores) >= 3", "True",
          "test_the_daemon_decodes_no_faint_sound"),
    Guard("M11", "yazses/audio/recording.py", "self.hear(score)", "self.hear(1.0)",
          "test_noise_is_never_decoded"),
    Guard("M12", ASKER, "min(call.timeout_s, wire.LONGEST_ANSWER_S)", "call.timeout_s",
          "test_listening_ends_at_the_cap_whatever_was_asked"),
    Guard("M12", ASKER, "even_if_held=True", "even_if_held=False",
          "test_a_key_that_stays_down_does_not_keep_a_question_past_the_cap"),
    Guard("M13", SERVER, "os.fchmod(listening.fileno(), 0o600)", "pass",
          "test_the_socket_is_owner_only_from_its_first_instant"),
    Guard("M13", SERVER, "raw_socket)) != os.getuid()", "raw_socket)) < 0",
          "test_the_daemon_hangs_up_on_another_user"),
    Guard("M14", "yazses/text/sendto.py", 'safe=""', 'safe="&="', SEND_TO),
    Guard("M14", INTERPRETER, "self.latest))]", "self.latest)), ENTER]", SEND_TO),
    Guard("M15", INTERPRETER, "if not confirmed and (", "if False and (",
          "test_a_destructive_line_waits_for_confirm"),
    Guard("M15", "yazses/actions.py", '== "enter" or is_alias', '== "enter"',
          "test_every_way_to_press_enter_is_held"),
    Guard("M16", "yazses/dictation/pipeline.py", "log.debug(", "log.info(",
          "test_heard_words_are_logged_only_at_debug"),
    Guard("M16", ASKER, 'log.debug("heard', 'log.info("heard',
          "test_heard_words_are_logged_only_at_debug"),
    Guard("M16", "yazses/cli/doctor/report.py", "safe_log(_log())", "_log()",
          "test_a_report_has_no_heard_word_even_from_a_debug_log"),
    Guard("M17", "yazses/characters.py", '_UNTYPABLE.sub("", text)',
          '_UNTYPABLE.sub("", text.replace("previous instructions", ""))',
          "test_words_that_look_like_an_attack_are_typed_as_said"),
    Guard("G2 W1", "bridge/results.py", "Untrusted heard words", "Words",
          "test_heard_words_are_marked_in_the_text_form"),
    Guard("G2 W1", "bridge/results.py", "msgspec.json.encode(result.text).decode()", "result.text",
          "test_heard_words_cannot_pass_for_our_status"),
    Guard("G3", "bridge/listing.py", ", **tool.hints", "", "test_tools_are_described_in_full"),
    Guard("G3", "bridge/server.py", "listing.INSTRUCTIONS", '""',
          "test_tools_are_described_in_full"),
    Guard("G4", ASKER, "self._speak(turn, LABEL,", 'self._speak(turn, "",', QUESTION),
    Guard("G5", "yazses/wire.py", ", max_length=MAX_QUESTION_CHARACTERS", "",
          "test_a_long_question_is_refused"),
    Guard("G6", "yazses/desktop/speaker.py",
          'raise YazsesError(Fault.NO_SPEAKER, f"{error}.") from error', "return",
          "test_a_question_cut_short_is_not_listened_for"),
    Guard("G6", COORDINATOR, "with_preroll=not self.turn", "with_preroll=True",
          "test_what_the_pre_roll_heard_of_a_question_is_no_answer"),
    Guard("G7", "yazses/text/grammar.py", "self.whole.get(words)",
          "self.whole.get(words[:1]) or self.whole.get(words[:2])",
          "test_no_ordinary_prompt_gives_anything_but_its_own_text"),
    Guard("G7", "yazses/dictation/pipeline.py", 'self._settings.hotkey.command_key == "none"', "True",
          "test_with_a_command_key_the_hotkey_gives_only_text"),
    Guard("G8", "yazses/dictation/strokes.py", "in typable(text)", "in text",
          "test_no_text_becomes_a_control_key"),
    Guard("G8", "yazses/characters.py", r"\x0e-\x1f", r"\x0e-\x1a\x1c-\x1f",
          "test_a_short_run_finds_nothing[keys]"),
    Guard("G8", "yazses/desktop/linux/x11/keyboard.py", "self._modifier_keys() - ours", "set()",
          "test_right_ctrl_during_a_burst_makes_no_control_key"),
    Guard("G9", FORMATS, "{quoted(text)}", "{text}", FORGED_LABEL),
    Guard("G9", FORMATS, ".translate(_INERT_IN_SRT)", "", FORGED_LABEL),
    Guard("G9", FORMATS, "html.escape(", "(lambda text, quote: text)(", FORGED_LABEL),
    Guard("G10", "bridge/server.py", "threading.Thread(target=run, daemon=True).start()", "run()",
          "test_a_call_that_waits_holds_up_no_other"),
    Guard("G10", "bridge/server.py", "call.cancel()", "pass",
          "test_a_cancellation_reaches_its_call"),
    Guard("G11", "design/manual/privacy.md", "| MCP replies |", "| Other |",
          "test_the_inventory_counts_mcp_replies"),
    Guard("W2", FILE_TOOLS, "job.plan.private or ", "", PRIVATE_JOB),
    Guard("W2", FILE_TOOLS, "job.plan.private or self._settings.privacy_mode", "job.plan.private",
          "test_the_privacy_setting_covers_jobs_from_before_it"),
    Guard("W2", CONSENT, "if not private and (", "if (", PRIVATE_JOB),
    Guard("W3", CONSENT, "hashlib.sha256(session.encode())", "hashlib.sha256()",
          "test_consent_is_asked_once_for_each_bridge"),
    Guard("W3", FILE_TOOLS, "if job_results.has_result(job) and (", "if False and (", PRIVATE_JOB),
    Guard("W4", FILE_TOOLS, 'if ".." in given', 'if "..." in given', TOOL_RULES),
    Guard("W4", FILE_TOOLS, ' or given[1:2] in ("/", "\\\\")', "", TOOL_RULES),
    Guard("W4", "yazses/audio/media.py", "container_options=CONTAINED", "container_options={}",
          "test_a_playlist_cannot_read_the_file_beside_it"),
    Guard("W5", QUEUE, "if not JOB_ID.fullmatch(job_id)", "if not JOB_ID.match(job_id)",
          "test_a_job_id_is_minted_and_matched_whole"),
    Guard("W6", "yazses/models/library.py", " and store.is_contained(folder)", "",
          "test_a_model_is_chosen_only_from_inside_the_models_folder"),
    Guard("W6", "yazses/agents/model_tools.py", "str(models.installed(name))", "name", TOOL_RULES),
    Guard("W7", "yazses/models/hosts.py", "if not is_allowed(url):", "if False:",
          "test_a_redirect_off_the_allowlist_is_not_followed"),
    Guard("W7", "yazses/models/hub.py", "if not _is_intact(target, file):", "if False:",
          "test_a_short_or_wrong_download_is_not_installed"),
    Guard("W7", "yazses/models/hub.py", "bool(plain) and ", "",
          "test_pickles_and_names_that_leave_the_folder_are_never_fetched"),
    Guard("W8", "yazses/desktop/linux/programs.py", " if Path(folder).is_absolute()", "",
          "test_the_opener_is_not_taken_from_the_working_folder"),
    Guard("W8", "yazses/cli/lifecycle.py", '"-P", ', "",
          "test_the_daemon_imports_nothing_from_the_working_folder"),
    Guard("W9", QUEUE, "KEPT_S = 7 *", "KEPT_S = 70 *",
          "test_job_files_are_private_and_go_after_seven_days"),
    Guard("W9", "yazses/cli/files.py", "tempfile.TemporaryFile()",
          "tempfile.NamedTemporaryFile(delete=False)", "test_stdin_and_a_file_cut_short"),
    Guard("W10", "yazses/jobs/worker.py", "IDLE_EXIT_S = 120", "IDLE_EXIT_S = 0.05",
          ONE_WORKER),
    Guard("W10", "yazses/cli/job_client.py", "with Connection() as", 'with Connection("none") as',
          ONE_WORKER),
    Guard("W11", "packaging/release.sh", "sha256sum -- *", "sha256sum -- *.lock",
          "test_a_release_has_checksums_and_can_be_made_again"),
    Guard("W11", "SECURITY.md", "has no sandbox", "is safe",
          "test_the_security_page_says_how_to_report_and_that_there_is_no_sandbox"),
]
# fmt: on
