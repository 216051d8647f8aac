//! The goods and services that the firm sells. All of them are invented.

use crate::practice::id::Id;
use crate::practice::reference::{DAY, FLAT_RATE, HOUR, KILOMETRE, PIECE};

#[derive(Clone, Copy)]
pub struct Article {
    pub number: &'static str,
    pub name: &'static str,
    pub unity: Id,
    pub net_cents: i64,
    pub tax_rate: u8,
}

const fn article(number: &'static str, name: &'static str, unity: Id, net_cents: i64, tax_rate: u8) -> Article {
    Article { number, name, unity, net_cents, tax_rate }
}

pub const DESIGN: Article = article("L-100", "Grafikdesign", HOUR, 8500, 19);
pub const WEB: Article = article("L-110", "Webentwicklung", HOUR, 9500, 19);
pub const MAINTENANCE: Article = article("L-120", "Website-Pflege", FLAT_RATE, 24900, 19);
pub const WORKSHOP: Article = article("L-130", "Workshop", DAY, 89000, 19);
pub const MILEAGE: Article = article("L-140", "Anfahrt", KILOMETRE, 45, 19);
pub const FLYERS: Article = article("W-200", "Flyer, 500 Stück", PIECE, 7990, 19);
pub const POSTER: Article = article("W-210", "Plakat A1", PIECE, 1250, 19);
pub const HANDBOOK: Article = article("W-220", "Handbuch Gestaltung", PIECE, 2794, 7);
pub const BROCHURE: Article = article("W-230", "Broschüre, 24 Seiten", PIECE, 335, 7);
pub const DISCONTINUED: Article = article("W-290", "Wandkalender", PIECE, 1590, 19);

pub const ARTICLES: &[Article] =
    &[DESIGN, WEB, MAINTENANCE, WORKSHOP, MILEAGE, FLYERS, POSTER, HANDBOOK, BROCHURE, DISCONTINUED];
