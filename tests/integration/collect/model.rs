//! Seeded runs of create, retry, seal, cancel, grant, price change and clock jumps. A plain model
//! foretells every reply and the balance, and the ledger's rows must agree with both.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;

const STEPS: usize = 120;
/// A running task is cancelled by this age, long before its server would give it up.
const MOST_STEPS_RUNNING: usize = 7;
/// With this many running, the next would wait its turn.
const RUNNING_AT_ONCE: usize = 4;
/// Spans in minutes. No sum of the jumps is near an edge, so real time passing changes nothing.
const JUMPS: [i64; 6] = [6, 6, 6, 6, 6, 31 * 24 * 60];
const WINDOW: i64 = 15;
const DEAD_EVERYWHERE: i64 = 20;
const RECEIPT_LIFETIME: i64 = 30 * 24 * 60 + WINDOW;

struct Command {
    order: Value,
    made_at: i64,
    price: i64,
    fate: Fate,
}

#[derive(Clone, PartialEq)]
enum Fate {
    Unsent,
    Accepted(Value),
    Rejected(&'static str),
    Sealed,
}

struct Running {
    id: Value,
    reserved: i64,
    cost: i64,
    since_step: usize,
}

struct Model {
    scene: Scene,
    step: usize,
    now: i64,
    price: i64,
    available: i64,
    commands: Vec<Command>,
    running: Vec<Running>,
}

impl Model {
    async fn estimate(&mut self, names: &[&str], most: i64) {
        let order = order(&self.scene.agent, input(names, most)).await;
        self.commands.push(Command {
            order,
            made_at: self.now,
            price: self.price,
            fate: Fate::Unsent,
        });
    }

    /// `None` once its receipt has expired.
    fn fate(&self, index: usize) -> Option<Fate> {
        let Command { made_at, fate, .. } = &self.commands[index];
        (self.now - made_at < RECEIPT_LIFETIME).then(|| fate.clone())
    }

    async fn send(&mut self, index: usize) {
        let Command { order, made_at, price, .. } = &self.commands[index];
        let reply = self.scene.agent.try_call("collect_search_jobs", order.clone()).await;
        let reply = reply.map(|reply| reply["task"]["taskId"].clone());
        let reserved = order["input"]["maxResults"].as_i64().unwrap() * price;
        let code = match self.fate(index) {
            Some(Fate::Accepted(id)) => return assert_eq!(reply, Ok(id)),
            Some(Fate::Rejected(code)) => code,
            Some(Fate::Sealed) => "command_sealed",
            _ if self.now - made_at > WINDOW => "command_key_expired",
            _ if *price != self.price => self.reject(index, "PRICE_CHANGED"),
            _ if reserved > self.available => self.reject(index, "insufficient_credits"),
            _ => return self.accept(index, reply.unwrap(), reserved).await,
        };
        assert_eq!(reply.unwrap_err()["code"], code);
    }

    fn reject(&mut self, index: usize, code: &'static str) -> &'static str {
        self.commands[index].fate = Fate::Rejected(code);
        code
    }

    async fn accept(&mut self, index: usize, id: Value, reserved: i64) {
        self.commands[index].fate = Fate::Accepted(id.clone());
        let cost = 3 * self.price;
        if self.commands[index].order["input"]["boards"][1].is_null() {
            ended(&self.scene.agent, &id).await;
            self.available -= cost;
        } else {
            report_when(&self.scene.agent, &id, |task| task["sourcesDone"] == 1).await;
            self.available -= reserved;
            self.running.push(Running { id, reserved, cost, since_step: self.step });
        }
    }

    async fn send_altered(&self, index: usize) {
        if let Some(Fate::Accepted(_) | Fate::Rejected(_)) = self.fate(index) {
            let mut order = self.commands[index].order.clone();
            order["input"]["q"] = json!("other");
            let refusal = self.scene.agent.refusal("collect_search_jobs", order).await;
            assert_eq!(refusal["code"], "command_key_reused");
        }
    }

    async fn ask(&mut self, tool: &str, index: usize) {
        if tool == "collect_seal_command" && self.fate(index) == Some(Fate::Unsent) {
            self.commands[index].fate = Fate::Sealed;
        }
        let Command { order, made_at, .. } = &self.commands[index];
        let outcome = match self.fate(index) {
            None => "receipt_expired",
            Some(Fate::Accepted(_)) => "accepted",
            Some(Fate::Rejected(_)) => "rejected",
            Some(Fate::Unsent) if self.now - made_at < DEAD_EVERYWHERE => "unknown",
            Some(Fate::Unsent | Fate::Sealed) => "not_accepted_final",
        };
        assert_eq!(self.scene.agent.call(tool, receipt_of(order)).await["outcome"], outcome);
    }

    async fn cancel_oldest(&mut self) {
        let Running { id, reserved, cost, .. } = self.running.remove(0);
        for _ in 0..2 {
            let cancel = json!({ "taskId": id, "commandKey": key(self.now * 60_000) });
            let reply = self.scene.agent.call("collect_cancel_task", cancel).await;
            assert_eq!(reply["task"]["chargedCredits"], cost);
        }
        self.available += reserved - cost;
    }

    async fn check_ledger(&self) {
        let reserved = self.running.iter().map(|task| task.reserved).sum();
        assert!(self.available >= 0);
        assert_eq!(self.scene.balance().await, (self.available, reserved), "step {}", self.step);
        let sums = "SELECT coalesce(sum(available), 0) || ' ' || coalesce(sum(reserved), 0) FROM credit_entry";
        assert_eq!(
            self.scene.site.database.texts(sums).await,
            [format!("{} {reserved}", self.available)]
        );
        let astray = "task WHERE charged <>
            (SELECT coalesce(-sum(reserved), 0) FROM credit_entry WHERE reference = task.id AND kind = 'charge')";
        assert_eq!(self.scene.count(astray).await, 0);
    }

    async fn take_step(&mut self, random: &mut StdRng) {
        // Mostly a recent command, whose key may still be good.
        let back = if random.random_bool(0.8) { 3 } else { STEPS };
        let index =
            random.random_range(self.commands.len().saturating_sub(back)..self.commands.len());
        match random.random_range(0..20) {
            choice @ 0..7 => {
                let names: &[&str] = if random.random() { &["quick"] } else { &["quick", "stuck"] };
                self.estimate(names, random.random_range(6..20)).await;
                if choice < 4 {
                    self.send(self.commands.len() - 1).await;
                }
            }
            7..12 => self.send(index).await,
            12 => self.send_altered(index).await,
            13 | 14 => self.ask("collect_seal_command", index).await,
            15 if !self.running.is_empty() => self.cancel_oldest().await,
            15 | 16 => {
                self.scene.site.run(&["credits", "grant", "25"]).await;
                self.available += 25;
            }
            17 => {
                self.price = self.price % 3 + 1;
                self.scene.reprice(self.price).await;
                // A new server's clock starts from the real time.
                self.scene.site.advance(minutes(self.now));
            }
            _ => {
                let jump = JUMPS[random.random_range(0..JUMPS.len())];
                self.scene.site.advance(minutes(jump));
                self.now += jump;
            }
        }
        self.ask("collect_get_command", index).await;
    }
}

fn minutes(count: i64) -> Duration {
    Duration::from_secs(60 * count as u64)
}

#[tokio::test(flavor = "multi_thread")]
async fn every_reply_and_the_ledger_follow_the_model() {
    for seed in 0..3 {
        let mut random = StdRng::seed_from_u64(seed);
        let scene = Scene::new(json!({ "monthly_credits": 0 })).await;
        scene.site.run(&["credits", "grant", "40"]).await;
        let (commands, running) = (Vec::new(), Vec::new());
        let mut model =
            Model { scene, step: 0, now: 0, price: 1, available: 40, commands, running };
        model.estimate(&["quick"], 6).await;
        for step in 0..STEPS {
            model.step = step;
            model.take_step(&mut random).await;
            let is_old = |task: &Running| step - task.since_step >= MOST_STEPS_RUNNING;
            if model.running.len() == RUNNING_AT_ONCE || model.running.first().is_some_and(is_old) {
                model.cancel_oldest().await;
            }
            model.check_ledger().await;
        }
        let accepted = model.commands.iter().filter(|one| matches!(one.fate, Fate::Accepted(_)));
        let reservations = model.scene.count("credit_entry WHERE kind = 'reserve'").await;
        assert_eq!(reservations, accepted.count());
    }
}
