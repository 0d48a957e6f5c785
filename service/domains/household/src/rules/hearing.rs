//! What comes in over the wire: their offers, and word of ours.

use between_protocol::{FollowUp, Message, Name, Offer, Refusal, State, Terms};

use super::exchange::undoes;
use super::{Delivery, ExchangeId, Negotiation, Side, World, in_sentence, wording};

impl Negotiation {
    /// For an offer in one of its threads. Call [`advance`](Self::advance) next.
    pub fn receive(&mut self, offer: &Offer, world: &mut World) -> Result<(), Refusal> {
        let exchange =
            self.exchanges.iter_mut().find(|exchange| *exchange.thread.id() == offer.thread);
        // A thread is dropped only after it has ended, when its family is asked again.
        let exchange = exchange.ok_or(Refusal::ThreadClosed)?;
        exchange.receive(offer, world.now)?;
        let family = exchange.family.clone();
        let had_our_yes = exchange.thread.is_accepted_by(&world.me);
        // A counter is their server's, so it is never called their offer.
        let news = match (&offer.message, self.side) {
            (Message::Counter(terms), Side::Asking) => {
                format!("{family}: their calendar is free{}.", self.conditions(terms, world))
            }
            (Message::Counter(_), Side::Helping) => {
                format!("{family}: that swap does not fit their calendar.")
            }
            (Message::Accept(_), _) => format!("{family} said yes."),
            (Message::Decline, Side::Asking) if had_our_yes => format!("{family} declined."),
            (Message::Decline, Side::Asking) => format!("{family} cannot take it."),
            (Message::Decline | Message::Request(_), _) => {
                format!("{family} no longer needed this cover.")
            }
            (Message::Cancel(_), _) => {
                self.must_contact_family = false;
                format!("{family} backed out.")
            }
            (Message::FollowUp(_, follow_up), _) => {
                self.hear(offer.id.clone(), follow_up.clone(), world);
                return Ok(());
            }
        };
        world.tell(news);
        Ok(())
    }

    pub(super) fn conditions(&self, Terms { ask, give }: &Terms, world: &World) -> String {
        let except = self.ask.without(ask).map(|rest| wording::days(&rest, &world.diary.zone));
        let except = except.map(|days| format!(" except on {days}")).unwrap_or_default();
        match give {
            Some(give) => format!("{except}, as a swap for {}", world.diary.words_for(give)),
            None => format!("{except}, as a plain favour"),
        }
    }

    /// Call [`advance`](Self::advance) next.
    pub fn delivered(
        &mut self,
        exchange: ExchangeId,
        offer_id: &Name,
        delivery: &Delivery,
        world: &mut World,
    ) {
        let Some(exchange) = self.exchanges.iter_mut().find(|each| each.id == exchange) else {
            return;
        };
        let Some(offer) = exchange.delivered(offer_id, delivery, world) else { return };
        let has_arrived = *delivery == Delivery::Acknowledged;
        match offer.message {
            Message::FollowUp(_, FollowUp::Handover { .. }) => {
                self.cover.card_has_arrived = has_arrived && !exchange.is_sending_card();
            }
            _ if has_arrived => {}
            Message::FollowUp(_, FollowUp::Report { .. }) => self.cover.mark_lost(&offer.id),
            // A cancel has overtaken the drop.
            Message::FollowUp(..) if exchange.thread.state() == State::Cancelled => {}
            message if undoes(&message) => {
                self.must_contact_family = true;
                let family = in_sentence(&exchange.family);
                world.tell(format!(
                    "The cancellation did not reach {family}. Please tell them yourself."
                ));
            }
            _ => {}
        }
    }
}
