//! An order that outlives its process. Each run loads it from a JSON file, does one thing, and saves it again.
//!
//! `cargo run --example order` plays a story in which each step is a new process.
//! `cargo run --example order -- FILE STEP` takes one step: `place`, `pay`, `ship`, `cancel` or a number of minutes.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::Duration;
use std::{env, fs};

use fsm_runtime::fsm;

fsm! {
    #[fsm(serde)]
    machine Order(mail: &mut Vec<String>) {
        let number: u32;

        events { Pay { cents: u32 }, Ship, Cancel }

        initial state Unpaid {
            let reminders: u32 = 0;

            enter { mail.push(format!("Please pay for order {number}.")) }
            every 25min do { *reminders += 1; mail.push(format!("Reminder {reminders} for order {number}.")) };
            after 1h => Cancelled;

            on Pay { cents } => Paid { cents };
            on Cancel => Cancelled;
            // The warehouse may be ready before the money is in.
            defer Ship;
        }
        state Paid {
            let cents: u32;

            enter { mail.push(format!("We have received {cents} cents.")) }
            on Ship => Shipped;
            on Cancel do mail.push(format!("We have refunded {cents} cents.")) => Cancelled;
        }
        final state Shipped {
            enter { mail.push(format!("Order {number} is on its way.")) }
        }
        final state Cancelled {
            enter { mail.push(format!("Order {number} is cancelled.")) }
        }
    }
}

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Takes one step with the order in `file`, and gives the mail that it sent and where it now stands.
fn step(file: &Path, step: &str) -> Result<Vec<String>> {
    let mut mail = Vec::new();
    let mut order = match step {
        "place" => Order::new(&mut mail, 1042),
        _ => serde_json::from_slice(&fs::read(file)?)?,
    };
    match step {
        "place" => {}
        "pay" => _ = order.send(&mut mail, OrderEvent::Pay { cents: 2599 })?,
        "ship" => _ = order.send(&mut mail, OrderEvent::Ship)?,
        "cancel" => _ = order.send(&mut mail, OrderEvent::Cancel)?,
        // A machine has no clock. A service would store the time of each save, and pass the time since then.
        _ => {
            let minutes: u32 = step.parse().map_err(|_| format!("`{step}` is not a step or a number of minutes"))?;
            order.update(&mut mail, Duration::from_secs(60) * minutes);
        }
    }
    // A rename is atomic, so a crash cannot leave half an order behind.
    let mut draft = tempfile::NamedTempFile::new_in(std::path::absolute(file)?.with_file_name(""))?;
    draft.write_all(serde_json::to_string_pretty(&order)?.as_bytes())?;
    draft.persist(file)?;

    let next = order.next_deadline().map(|left| format!(", next timer in {} min", left.as_secs() / 60));
    mail.push(format!("[{}{}]", order.state(), next.unwrap_or_default()));
    Ok(mail)
}

fn story() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("order.json");
    for step in ["place", "20", "ship", "10", "pay"] {
        println!("$ order order.json {step}");
        if !Command::new(env::current_exe()?).arg(&file).arg(step).status()?.success() {
            return Err(format!("the step `{step}` failed").into());
        }
        if step == "ship" {
            println!("$ cat order.json\n{}", fs::read_to_string(&file)?);
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    let result = match &Vec::from_iter(env::args().skip(1))[..] {
        [] => story(),
        [file, name] => step(file.as_ref(), name).map(|lines| println!("{}", lines.join("\n"))),
        _ => Err("usage: order [FILE STEP]".into()),
    };
    result.inspect_err(|error| eprintln!("order: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes each step in a new process: this test program again, told to run only the test that is calling.
    fn in_new_processes(test: &str, steps: &[&str]) -> Vec<String> {
        if let (Ok(file), Ok(name)) = (env::var("ORDER_FILE"), env::var("ORDER_STEP")) {
            eprintln!("{}", step(file.as_ref(), &name).unwrap().join(" "));
            std::process::exit(0);
        }
        let folder = tempfile::tempdir().unwrap();
        let run = |name: &&str| {
            let mut command = Command::new(env::current_exe().unwrap());
            command.args([test, "--exact", "--nocapture"]);
            command.env("ORDER_FILE", folder.path().join("order.json")).env("ORDER_STEP", name);
            String::from_utf8(command.output().unwrap().stderr).unwrap().trim_end().to_owned()
        };
        steps.iter().map(run).collect()
    }

    #[test]
    fn timers_carry_on_in_a_new_process() {
        let expected = [
            "Please pay for order 1042. [Unpaid, next timer in 25 min]",
            "[Unpaid, next timer in 5 min]",
            "Reminder 1 for order 1042. Reminder 2 for order 1042. [Unpaid, next timer in 1 min]",
            "Order 1042 is cancelled. [Cancelled]",
        ];
        assert_eq!(in_new_processes("tests::timers_carry_on_in_a_new_process", &["place", "20", "39", "1"]), expected);
    }

    #[test]
    fn an_early_shipment_waits_for_the_payment() {
        let heard = in_new_processes("tests::an_early_shipment_waits_for_the_payment", &["place", "ship", "pay"]);
        assert_eq!(heard[1], "[Unpaid, next timer in 25 min]");
        assert_eq!(heard[2], "We have received 2599 cents. Order 1042 is on its way. [Shipped]");
    }
}
