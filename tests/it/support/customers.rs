//! Invented customers at home and abroad, created through the product.

use serde_json::{Value, json};

use super::approving_user::ApprovingUser;
use super::json::merged;

impl ApprovingUser {
    /// Creates a customer with an address, and bills that one from now on.
    pub fn turn_to(&mut self, country: &str, fields: Value) {
        let zip = if country == "DE" { "12345" } else { "1010" };
        let address = json!({"street": "Musterweg 1", "zip": zip, "city": "Beispielstadt", "country": country});
        let contact = merged(merged(address, &json!({"allowDuplicate": true})), &fields);
        self.customer = self.write("contact_create", contact)["id"].take();
    }

    pub fn turn_to_consumer_in(&mut self, country: &str) {
        self.turn_to(country, json!({"firstName": "Camille", "lastName": format!("Exemple {country}")}));
    }

    /// The warnings that the preview of this call shows, as one text.
    #[track_caller]
    pub fn warnings_about(&mut self, tool: &str, arguments: Value) -> String {
        self.preview(tool, arguments)["warnings"].to_string()
    }
}
