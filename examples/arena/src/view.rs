//! Draws the field beside the selected monster's chart and last steps.

use std::iter::successors;

use fsm_runtime::Charted;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Paragraph, Wrap};

use crate::field::{HEIGHT, Point, WIDTH};
use crate::game::{Game, Steps};
use crate::monster::{Monster, MonsterState};

const KEYS: &str = " arrows: move   space: strike   enter: select nearest   tab: next   q: quit";

pub fn draw(frame: &mut Frame, game: &Game) {
    let (monster, creature) = game.selection();
    let [main, census_area, keys] = Layout::vertical([Fill(1), Length(1), Length(1)]).areas(frame.area());
    let [field, side] = Layout::horizontal([Fill(3), Fill(2)]).areas(main);
    let chart_height = Monster::chart().states().len() as u16 + 2;
    let [chart_area, steps_area] = Layout::vertical([Length(chart_height), Fill(1)]).areas(side);

    draw_field(frame, field, game);
    let (path, health) = (format!(" {} ", monster.path()), format!(" Health {} ", creature.body.health));
    let border = Block::bordered().title(path).title_bottom(health);
    frame.render_widget(Paragraph::new(chart(monster)).block(border), chart_area);
    let steps = Paragraph::new(newest_first(&creature.steps)).wrap(Wrap { trim: true });
    frame.render_widget(steps.block(Block::bordered().title(" Last steps, newest first ")), steps_area);
    frame.render_widget(census(game), census_area);
    frame.render_widget(KEYS.dim(), keys);
}

fn glyph(state: MonsterState) -> Span<'static> {
    match state {
        MonsterState::Patrol => "m".green(),
        MonsterState::Chase => "M".yellow(),
        MonsterState::Attack => "!".red(),
        MonsterState::Return => "r".cyan(),
        MonsterState::Stunned => "*".magenta(),
        MonsterState::Dead => "x".dark_gray(),
    }
}

fn draw_field(frame: &mut Frame, area: Rect, game: &Game) {
    let block = Block::bordered().title(format!(" Arena: bitten {} times ", game.bites()));
    let inner = block.inner(area);
    frame.render_widget(block, area);
    if inner.is_empty() {
        return;
    }
    let mut put = |at: Point, glyph: Span| {
        let x = inner.x + (at.x / WIDTH * f32::from(inner.width - 1)).round() as u16;
        let y = inner.y + (at.y / HEIGHT * f32::from(inner.height - 1)).round() as u16;
        frame.render_widget(glyph, Rect::new(x, y, 1, 1));
    };
    for (_, monster, creature) in game.monsters.iter() {
        put(creature.body.position, glyph(monster.state()));
    }
    let (monster, creature) = game.selection();
    put(creature.body.position, glyph(monster.state()).reversed());
    put(game.player, "@".bold());
}

/// The states as an outline, with the active ones lit.
fn chart(monster: &Monster) -> Text<'static> {
    let chart = Monster::chart();
    let mut active = monster.active().peekable();
    let lines = chart.states().map(|state| {
        let indent = "  ".repeat(successors(state.parent, |&parent| chart.state(parent).parent).count());
        match active.next_if_eq(&state.index) {
            Some(_) => Line::from(format!(" {indent}● {}", state.name)).fg(Color::Yellow).bold(),
            None => Line::from(format!(" {indent}○ {}", state.name)).dim(),
        }
    });
    lines.collect()
}

fn newest_first(steps: &Steps) -> Text<'static> {
    steps.steps().rev().map(|step| Line::from(step.to_string())).collect()
}

fn census(game: &Game) -> Line<'static> {
    let entry = |state| [" ".into(), glyph(state), format!(" {state} {} ", game.monsters.count(state)).into()];
    MonsterState::ALL.into_iter().flat_map(entry).collect()
}
