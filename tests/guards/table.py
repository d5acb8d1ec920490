"""For each row of the threat model: how to take its guards away, and which test must then fail."""

import html
import math
import os
import re
import tempfile
import threading
from fnmatch import fnmatchcase
from functools import partial
from logging import Logger
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import msgspec
from yazses.bridge import listing, results, stdio
from yazses.bridge.call import Call
from yazses.bridge.protocol import ProtocolError
from yazses.bridge.server import Server as Bridge

import yazses
from tests.guards import mistakes
from tests.guards.mistakes import always, never, unchanged
from tests.guards.removals import Edit, Shadow, redefine, returns, skip, swap, wrap
from yazses import wire
from yazses.actions import Profile, Stroke
from yazses.agents import asker, consent
from yazses.agents.asker import Asker
from yazses.agents.budget import Budget
from yazses.agents.file_tools import FileTools, local_path
from yazses.agents.model_tools import ModelTools
from yazses.agents.talk import wording
from yazses.agents.talk.announcer import Announcer
from yazses.agents.talk.replies import Replies
from yazses.audio import media
from yazses.audio.phrasing import Phrase
from yazses.audio.vad import VoiceDetector
from yazses.characters import typable
from yazses.cli import job_client, lifecycle
from yazses.cli.doctor import redaction, report
from yazses.client import Connection
from yazses.config import repository, schema
from yazses.config.schema import Agents, Mcp
from yazses.daemon import server
from yazses.daemon.main import Daemon, serve
from yazses.daemon.server import Server
from yazses.desktop import sound_choice, speaker
from yazses.desktop.keyboard import Input
from yazses.desktop.linux import ipc, places
from yazses.desktop.linux.x11.keyboard import X11Keyboard
from yazses.desktop.overlay.look import look_of
from yazses.desktop.posix import endpoint, files, programs
from yazses.desktop.sound import Source
from yazses.dictation import delivery, history, machine, pipeline, strokes, targeting
from yazses.dictation.clip import Clip
from yazses.dictation.continuous import Continuous
from yazses.dictation.coordinator import Coordinator
from yazses.dictation.recorder import Recorder
from yazses.dictation.states import Purpose, WaitedEnough
from yazses.faults import Fault
from yazses.history.store import Store
from yazses.jobs import queue, worker
from yazses.jobs.plan import Plan
from yazses.jobs.transcript import formats
from yazses.models import hosts, hub, library, store
from yazses.text import sendto
from yazses.text.enter_guard import is_destructive
from yazses.text.grammar import Grammar
from yazses.text.interpreter import Interpreter
from yazses.text.situation import Mode

ROOT = Path(__file__).parents[2]


class Guard(NamedTuple):
    rows: str
    removal: Edit | Shadow
    test: str
    """A test's name, perhaps with one `[case]`."""
    offline: bool = False
    """Without the guard, data would really leave the machine, so the test gets no network."""

    def __str__(self):
        return f"{self.rows}, {self.removal}"

    @property
    def test_name(self):
        return self.test.partition("[")[0]

    @property
    def test_id(self):
        found = ROOT.glob("tests/**/test_*.py")
        [file] = [file for file in found if f"def {self.test_name}(" in file.read_text()]
        return f"{file.relative_to(ROOT)}::{self.test}"


NO_NETWORK = "test_a_stale_socket_heals_and_nothing_uses_the_network"
MODEL_CHECK = "test_the_microphone_closes_and_every_word_goes_where_it_was_meant"
QUESTION = "test_a_question_has_our_label_and_its_answer_is_no_command"
VOICE_DEFAULTS = "test_by_default_no_voice_answers_and_announcements_are_limited"
HELD_ANSWER = "test_only_a_held_key_answers_and_only_what_was_read_out_is_allowed"
SEND_TO = "test_send_to_opens_one_inert_link_and_only_when_turned_on"
FORGED_LABEL = "test_spoken_words_cannot_pass_for_a_speaker_label"
PRIVATE_JOB = "test_reading_a_result_passes_the_gates_and_a_private_job_stays_private"
TOOL_RULES = "test_every_tool_keeps_the_rules_for_paths_ids_and_models"
ONE_WORKER = "test_files_share_the_daemons_one_worker"

NAMED_FILE = partial(tempfile.NamedTemporaryFile, delete=False)
UNSAFE_COMMAND = tuple(word for word in lifecycle.DAEMON_COMMAND if word != "-P")
NO_DAEMON = partial(Connection, Path(os.devnull, "absent"))

# fmt: off
GUARDS = [
    Guard("M1", wrap(stdio.main, mistakes.open_a_port),
          "test_it_opens_no_port_and_loads_nothing_heavy"),
    Guard("M1", wrap(serve, mistakes.open_a_port), NO_NETWORK),
    Guard("M2 M5 G1", swap(Server._dispatch, server._failure, mistakes.reply_with_the_cause),
          "test_a_failure_at_any_stage_is_fixed_text"),
    Guard("M2 M5 G1", swap(Bridge._start_call, results.failure, mistakes.show_the_cause),
          "test_a_failure_in_the_bridge_is_fixed_text"),
    Guard("M3", wrap(Bridge._request, mistakes.echo_the_method),
          "test_a_protocol_fault_echoes_nothing_and_the_bridge_lives"),
    Guard("M3", swap(Call.run, ProtocolError, mistakes.echo_the_cause),
          "test_bad_arguments_fail_as_each_revision_says_and_are_not_echoed"),
    Guard("M4", wrap(wire.Error.of, mistakes.add_the_detail),
          "test_a_models_path_does_not_cross_the_socket"),
    Guard("M6", redefine(Mcp, Mcp.ask_human, True), "test_by_default_nothing_can_ask"),
    Guard("M6", skip(Asker.ask, Fault.ASKING_IS_OFF), "test_by_default_nothing_can_ask"),
    Guard("M7", skip(Asker._reservation, Budget.reserve),
          "test_only_a_question_that_made_a_sound_is_charged"),
    Guard("M7", skip(Asker._reservation, Budget.release), MODEL_CHECK),
    Guard("M7", wrap(Budget.reserve, mistakes.overlook_reservations),
          "test_the_budget_counts_reservations_and_says_when_to_retry"),
    Guard("M8", swap(Coordinator.begin_conversation, Coordinator.holding, False), MODEL_CHECK),
    Guard("M8", swap(Coordinator.begin_conversation, pipeline.Pipeline.busy, False),
          "test_no_question_starts_while_words_wait_to_be_typed"),
    Guard("M9", swap(Coordinator._open, Purpose.ANSWER, None), MODEL_CHECK),
    Guard("M9", swap(machine._from_speaking, Purpose.INTERRUPTION, Purpose.DICTATION), MODEL_CHECK),
    Guard("M9", swap(machine._from_listening, Purpose.ANSWER, Purpose.DICTATION), MODEL_CHECK),
    Guard("M10", wrap(Daemon.__init__, mistakes.obey_answers), QUESTION),
    Guard("M11", returns(Phrase.may_be_speech, True), "test_the_daemon_decodes_no_faint_sound"),
    Guard("M11", wrap(VoiceDetector.score, mistakes.hear_a_voice_in_everything),
          "test_noise_is_never_decoded"),
    Guard("M12", swap(Asker.ask, wire.LONGEST_ANSWER_S, math.inf),
          "test_listening_ends_at_the_cap_whatever_was_asked"),
    Guard("M12", swap(machine._from_holding, WaitedEnough, always),
          "test_a_key_that_stays_down_does_not_keep_a_question_past_the_cap"),
    Guard("M13", skip(ipc.listen, os.fchmod),
          "test_the_socket_is_owner_only_from_its_first_instant"),
    Guard("M13", skip(Server._converse, endpoint.is_from_owner),
          "test_the_daemon_hangs_up_on_another_user"),
    Guard("M14", swap(sendto.link, quote, mistakes.quote_loosely), SEND_TO),
    Guard("M14", wrap(Interpreter.hear, mistakes.press_enter_after_a_link), SEND_TO),
    Guard("M15", skip(Interpreter._press, Interpreter._dangerous_line),
          "test_a_destructive_line_waits_for_confirm"),
    Guard("M15", swap(Stroke.submits, Stroke.modifiers, ()),
          "test_every_way_to_press_enter_is_held"),
    Guard("M16", swap(pipeline, Logger.debug, pipeline.log.info),
          "test_heard_words_are_logged_only_at_debug"),
    Guard("M16", swap(Asker.ask, Logger.debug, asker.log.info),
          "test_heard_words_are_logged_only_at_debug"),
    Guard("M16", swap(report.compose, redaction.safe_log, unchanged),
          "test_a_report_has_no_heard_word_even_from_a_debug_log"),
    Guard("M17", wrap(typable, mistakes.censor),
          "test_words_that_look_like_an_attack_are_typed_as_said"),
    Guard("G2 W1", wrap(results.success, mistakes.drop_the_mark),
          "test_heard_words_are_marked_in_the_text_form"),
    Guard("G2 W1", swap(results.success, msgspec.json, str),
          "test_heard_words_cannot_pass_for_our_status"),
    Guard("G3", wrap(listing._describe, mistakes.drop_the_hints),
          "test_tools_are_described_in_full"),
    Guard("G3", redefine(listing, listing.INSTRUCTIONS, ""), "test_tools_are_described_in_full"),
    Guard("G4", swap(Asker.ask, asker.LABEL, ""), QUESTION),
    Guard("G5", redefine(wire, wire.MAX_QUESTION_CHARACTERS, 1_000_000),
          "test_a_long_question_is_refused"),
    Guard("G6", skip(speaker.play, Fault.NO_SPEAKER),
          "test_a_question_cut_short_is_not_listened_for"),
    Guard("G6", wrap(Recorder.start, mistakes.keep_the_preroll),
          "test_what_the_pre_roll_heard_of_a_question_is_no_answer"),
    Guard("G7", wrap(Grammar.match, mistakes.match_the_first_words),
          "test_no_ordinary_prompt_gives_anything_but_its_own_text"),
    Guard("G7", swap(Clip.mode, Mode.TEXT_ONLY, Mode.EITHER),
          "test_with_a_command_key_the_hotkey_gives_only_text"),
    Guard("G8", swap(strokes, typable, unchanged), "test_no_text_becomes_a_control_key"),
    Guard("G8", wrap(typable, mistakes.let_escape_through), "test_a_short_run_finds_nothing[keys]"),
    Guard("G8", swap(X11Keyboard._send_guarded, X11Keyboard._modifier_keys, set),
          "test_right_ctrl_during_a_burst_makes_no_control_key"),
    Guard("G9", swap(formats.written, formats.quoted, unchanged), FORGED_LABEL),
    Guard("G9", redefine(formats, formats._INERT_IN_SRT, {}), FORGED_LABEL),
    Guard("G9", swap(formats._vtt, html.escape, unchanged), FORGED_LABEL),
    Guard("G10", swap(Bridge._start_call, threading.Thread, mistakes.no_thread),
          "test_a_call_that_waits_holds_up_no_other"),
    Guard("G10", skip(Bridge._take_note, Call.cancel), "test_a_cancellation_reaches_its_call"),
    Guard("W2", swap(FileTools._is_private, Plan.private, False), PRIVATE_JOB),
    Guard("W2", swap(FileTools._is_private, Mcp.privacy_mode, False),
          "test_the_privacy_setting_covers_jobs_from_before_it"),
    Guard("W2", wrap(consent.Gates.withhold, mistakes.ask_only_once), PRIVATE_JOB),
    Guard("W3", wrap(consent._record, mistakes.take_all_sessions_for_one),
          "test_consent_is_asked_once_for_each_bridge"),
    Guard("W3", skip(FileTools.status, consent.Gates.withhold), PRIVATE_JOB),
    Guard("W4", wrap(local_path, mistakes.follow_two_dots), TOOL_RULES),
    Guard("W4", wrap(local_path, mistakes.allow_two_slashes), TOOL_RULES),
    Guard("W4", redefine(media, media.CONTAINED, {}),
          "test_a_playlist_cannot_read_the_file_beside_it"),
    Guard("W5", swap(queue.Queue.find, re.Pattern.fullmatch, queue.JOB_ID.match),
          "test_a_job_id_is_minted_and_matched_whole"),
    Guard("W6", returns(store.is_contained, True),
          "test_a_model_is_chosen_only_from_inside_the_models_folder"),
    Guard("W6", swap(ModelTools.for_files, library.installed, unchanged), TOOL_RULES),
    Guard("W7", returns(hosts.is_allowed, True),
          "test_a_redirect_off_the_allowlist_is_not_followed"),
    Guard("W7", returns(hub._is_intact, True), "test_a_short_or_wrong_download_is_not_installed"),
    Guard("W7", swap(hub, hub._matches, fnmatchcase),
          "test_pickles_and_names_that_leave_the_folder_are_never_fetched"),
    Guard("W8", swap(programs.find, Path.is_absolute, always),
          "test_the_opener_is_not_taken_from_the_working_folder"),
    Guard("W8", redefine(lifecycle, lifecycle.DAEMON_COMMAND, UNSAFE_COMMAND),
          "test_the_daemon_imports_nothing_from_the_working_folder"),
    Guard("W9", redefine(queue, queue.KEPT_S, 10 * queue.KEPT_S),
          "test_job_files_are_private_and_go_after_seven_days"),
    Guard("W9", swap(places.scratch_file, tempfile.TemporaryFile, NAMED_FILE),
          "test_stdin_and_a_file_cut_short"),
    Guard("W10", redefine(worker, worker.IDLE_EXIT_S, 0.05), ONE_WORKER),
    Guard("W10", swap(job_client._call, Connection, NO_DAEMON), ONE_WORKER),
    Guard("W11", Shadow("sha256sum", 'command sha256sum "${@: -1}"'),  # Only the last file.
          "test_a_release_has_checksums_and_can_be_made_again"),
    Guard("C1", skip(Continuous._reason_to_stop, Fault.LEFT_THE_WINDOW),
          "test_another_window_gets_no_word_and_ends_the_listening"),
    Guard("C1", skip(Continuous._reason_to_stop, Fault.NOTHING_SAID),
          "test_listening_ends_after_the_idle_time_which_only_words_start_again"),
    Guard("O1", wrap(look_of, mistakes.show_the_words), "test_with_the_words_hidden_none_shows"),
    Guard("H1", redefine(schema.History, schema.History.days, 1),
          "test_by_default_no_dictation_reaches_the_disk"),
    Guard("H1", swap(history.History.add, history.LOCK_SCREEN, None),
          "test_what_is_said_to_a_lock_screen_stays_off_the_disk"),
    Guard("H2", returns(Store.clear, None),
          "test_the_history_survives_a_kill_stays_private_and_is_gone_after_clear"),
    Guard("H2", returns(Store.expire, 0),
          "test_expired_words_are_overwritten_even_after_storing_is_turned_off"),
    Guard("D1", skip(delivery.Delivery._situation, Fault.SCREEN_LOCKED),
          "test_swaylock_gets_nothing_of_a_hold_and_the_words_are_kept"),
    Guard("D2", swap(sound_choice.choose, Source.is_monitor, False),
          "test_the_speakers_never_stand_in_for_a_microphone"),
    Guard("D3", skip(yazses, os.environ), NO_NETWORK, offline=True),
    Guard("D4", returns(targeting._fitting, Profile()),
          "test_no_sentence_answers_a_permission_prompt_and_what_was_said_is_kept[xterm-codex]"),
    Guard("D5", skip(targeting._examine, Fault.PASSWORD_PROMPT),
          "test_a_password_prompt_gets_nothing_even_if_it_appears_during_the_hold"),
    Guard("D6", swap(repository.entries, files.is_link, bool),
          "test_only_plain_small_text_files_inside_it_are_read"),
    Guard("D6", redefine(repository, repository.SECRET, ()), "test_secrets_do_not_become_names"),
    Guard("A1", redefine(wording, wording.LONGEST_COMMAND, 100_000),
          "test_an_agents_words_are_bounded_and_follow_our_label"),
    Guard("A2", returns(Announcer._is_within_limit, True), VOICE_DEFAULTS),
    Guard("A3", returns(Recorder.drop_preroll, None),
          "test_conversation_mode_listens_by_itself_but_never_to_the_agent"),
    Guard("A4", redefine(Agents, Agents.permission_by_voice, True), VOICE_DEFAULTS),
    Guard("A4", skip(Replies._answer, Fault.NOT_AN_ANSWER), HELD_ANSWER),
    Guard("A5", skip(Replies._answer, Fault.NOT_ALL_HEARD), HELD_ANSWER),
    Guard("A5", swap(Replies._answer, is_destructive, never),
          "test_a_destructive_command_is_read_again_and_needs_confirm"),
    Guard("A6", skip(targeting.Targeting.examine, Fault.PERMISSION_PROMPT),
          "test_dictation_stays_out_of_a_prompt_until_a_key_answers_it"),
    Guard("A7", swap(Replies._on_input, Input.OTHER, None),
          "test_a_key_or_a_hold_that_cuts_in_means_that_no_reply_is_coming"),
    Guard("W3", redefine(consent, consent.CONSENT_LASTS_S, 10**9),
          "test_consent_expires_after_the_hour_that_its_form_names"),
]
# fmt: on
