//! The runner's loop: ask the server what is due, do that, and ask again.

use std::fmt::Display;
use std::io::Write;
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use carryover_kernel::Digest;
use carryover_kernel::text::{counted, excerpt, quoted};
use jiff::SignedDuration;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{sleep, timeout};

use super::Options;
use super::output::Tail;
use super::process::Guarded;
use super::server::{Goal, Progress, Report, Server, Wake};
use crate::guidance::wake_message;
use crate::rules::{Activity, PhaseStatus, Step};

const BETWEEN_REPORTS: Duration = Duration::from_secs(1);
/// A failure's output is the next assistant's lead. A success needs only its last lines.
const KEPT_OF_A_FAILURE: usize = 3_500;
const KEPT_OF_A_SUCCESS: usize = 400;
const INTERRUPTED: &str = "interrupted; run this again to carry on";

struct Session<'a> {
    options: &'a Options,
    server: Server<'a>,
    turns: u32,
    /// The last line about the goal itself, which is shown only when it changes.
    shown: String,
}

enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Interrupted,
}

pub async fn run(options: &Options) -> anyhow::Result<String> {
    let (server, goal) = Server::attach(options).await?;
    say(format!("Working on {}: {}", quoted(&goal.title), goal.url));
    let mut session = Session { options, server, turns: 0, shown: String::new() };
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let outcome = tokio::select! {
        outcome = session.see_through() => outcome,
        () = sleep(options.max_time) => {
            Err(anyhow!("the goal is unfinished after {}, which is --max-time", spoken(options.max_time)))
        }
        _ = interrupt.recv() => Err(anyhow!(INTERRUPTED)),
        _ = terminate.recv() => Err(anyhow!(INTERRUPTED)),
    };
    session.server.leave().await;
    outcome
}

/// A line of progress. It may hold the server's words, so it holds no control codes.
pub fn say(line: impl Display) {
    let line = line.to_string().replace(char::is_control, " ");
    // Nobody may be reading, and that is no reason to stop.
    let _ = writeln!(std::io::stderr(), "[carryover] {line}");
}

impl Session<'_> {
    async fn see_through(&mut self) -> anyhow::Result<String> {
        loop {
            let Report { orders, goal } = self.server.report(Activity::Idle).await?;
            self.show(&goal, orders.step);
            match (orders.step, goal.wake, orders.claim_digest) {
                (Step::Wake, Some(wake), _) => self.take_turn(wake).await?,
                (Step::Check, _, Some(claim)) => self.check(&claim).await?,
                (Step::Finished, ..) => {
                    if !goal.check.is_some_and(|check| check.passed) {
                        self.check_afterwards().await?;
                    }
                    let open = goal
                        .left_open
                        .map(|open| format!(", with {} left open", excerpt(&open, 80)));
                    return Ok(format!(
                        "The goal is finished{}. This run took {}.",
                        open.unwrap_or_default(),
                        counted(self.turns, "turn")
                    ));
                }
                (Step::Stopped, ..) => bail!("the goal was stopped unfinished"),
                (Step::Stalled, ..) => {
                    bail!("the goal has stopped making progress; its page says why")
                }
                (Step::TakenOver, ..) => {
                    bail!("an assistant in a terminal has taken the goal over")
                }
                _ => sleep(BETWEEN_REPORTS).await,
            }
        }
    }

    async fn take_turn(&mut self, wake: Wake) -> anyhow::Result<()> {
        let Options { goal, command, max_turns, .. } = self.options;
        ensure!(
            self.turns < *max_turns,
            "the goal is unfinished after {}, which is --max-turns; run this again to carry on",
            counted(max_turns, "turn")
        );
        if !self.server.pass_fence(wake.id).await? {
            return Ok(());
        }
        self.turns += 1;
        say(format!("Starting assistant {} of at most {max_turns}.", self.turns));

        let prompt = wake_message(goal.id, wake.id, wake.reason);
        let (program, arguments) = command.split_first().context("there is no command")?;
        let takes_argument = arguments.iter().any(|argument| argument == "{prompt}");
        let mut command = Command::new(program);
        command
            .args(
                arguments
                    .iter()
                    .map(|argument| if argument == "{prompt}" { &prompt } else { argument }),
            )
            .env("CARRYOVER_PROMPT", &prompt)
            .stdin(if takes_argument { Stdio::null() } else { Stdio::piped() });
        let mut assistant =
            Guarded::spawn(&mut command).with_context(|| format!("cannot start {program}"))?;
        if let Some(mut input) = assistant.child.stdin.take() {
            // One that does not read it has the variable.
            let _ = input.write_all(format!("{prompt}\n").as_bytes()).await;
        }
        self.server.acknowledge(wake.id).await;

        match self.watch(assistant, Activity::Busy).await? {
            Ending::Exited(status) if status.success() => {}
            Ending::Exited(status) => say(format!("The assistant ended with {status}.")),
            Ending::TimedOut => {
                say(format!("Ended the assistant after {}.", spoken(self.options.max_turn_time)))
            }
            Ending::Interrupted => say("Ended the assistant, since its turn is over."),
        }
        Ok(())
    }

    async fn check(&mut self, claim: &Digest) -> anyhow::Result<()> {
        let line: &str = self
            .options
            .check
            .as_deref()
            .context("the server asked for a check, but there is none")?;
        say(format!("Checking the claim: {line}"));
        let Some((passed, output)) = self.run_check(line).await? else { return Ok(()) };
        say(if passed { "The check passed." } else { "The check failed, so the work goes back." });
        self.server.record_check(claim, line, passed, &output).await
    }

    /// For a goal that was finished while the server had not heard from this runner.
    async fn check_afterwards(&mut self) -> anyhow::Result<()> {
        let Some(line) = self.options.check.as_deref() else { return Ok(()) };
        say(format!("The goal was finished unchecked. Checking it now: {line}"));
        let passed = self.run_check(line).await?.is_some_and(|(passed, _)| passed);
        ensure!(passed, "the goal is marked as finished, but it fails its check");
        Ok(())
    }

    /// Whether it passed, and the end of what it printed. `None` if it is no longer wanted.
    async fn run_check(&mut self, line: &str) -> anyhow::Result<Option<(bool, String)>> {
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!("exec 2>&1\n{line}")])
            .stdin(Stdio::null())
            .stdout(Stdio::piped());
        let mut check = Guarded::spawn(&mut command).context("cannot start the check")?;
        let mut printed = check.child.stdout.take().context("the check has no output")?;

        let mut tail = Tail::default();
        let following = async {
            tail.follow(&mut printed).await;
            std::future::pending().await
        };
        let ending = tokio::select! {
            ending = self.watch(check, Activity::Checking) => ending?,
            never = following => never,
        };
        // Something that it left running in a group of its own may hold the pipe open.
        let _ = timeout(BETWEEN_REPORTS, tail.follow(&mut printed)).await;

        Ok(Some(match ending {
            Ending::Exited(status) if status.success() => (true, tail.text(KEPT_OF_A_SUCCESS)),
            Ending::Exited(status) => {
                (false, format!("{}\n({status})", tail.text(KEPT_OF_A_FAILURE)))
            }
            Ending::TimedOut => (
                false,
                format!(
                    "{}\n(ended after {})",
                    tail.text(KEPT_OF_A_FAILURE),
                    spoken(self.options.max_turn_time)
                ),
            ),
            Ending::Interrupted => return Ok(None),
        }))
    }

    /// Keeps the lease while the program runs, and ends it if its turn does.
    async fn watch(&mut self, mut program: Guarded, activity: Activity) -> anyhow::Result<Ending> {
        let ending = tokio::select! {
            status = program.child.wait() => Ok(Ending::Exited(status?)),
            () = sleep(self.options.max_turn_time) => Ok(Ending::TimedOut),
            outcome = self.until_unwanted(activity) => outcome.map(|()| Ending::Interrupted),
        };
        program.end().await?;
        ending
    }

    async fn until_unwanted(&mut self, activity: Activity) -> anyhow::Result<()> {
        loop {
            sleep(BETWEEN_REPORTS).await;
            let Report { orders, goal } = self.server.report(activity).await?;
            self.show(&goal, orders.step);
            // One that has just finished the goal may say its last words.
            if !matches!(orders.step, Step::Continue | Step::Finished) {
                return Ok(());
            }
        }
    }

    fn show(&mut self, goal: &Goal, step: Step) {
        let done = match goal.progress {
            Some(Progress { done, total }) => format!("{done} of {total} planned items done"),
            None => format!("{} completed", counted(goal.phases_completed, "phase")),
        };
        let line = match goal.phases.last().filter(|phase| phase.status == PhaseStatus::Open) {
            _ if step == Step::AwaitAnswer => {
                let question = excerpt(goal.question.as_deref().unwrap_or_default(), 500);
                format!("Waiting for your answer at {} to: {question}", goal.url)
            }
            Some(open) => {
                let latest =
                    open.last_checkpoint.as_ref().map(|text| format!(": {}", excerpt(text, 160)));
                format!("{done}. Now {}{}", quoted(&open.title), latest.unwrap_or_default())
            }
            None => format!("{done}."),
        };
        if line != self.shown {
            say(&line);
            self.shown = line;
        }
    }
}

fn spoken(duration: Duration) -> String {
    format!("{:#}", SignedDuration::try_from(duration).unwrap_or(SignedDuration::MAX))
}
