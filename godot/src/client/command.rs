//! Reads a backend's command from a script's dictionary.

use aggro_sdk::command::Command;
use godot::prelude::*;
use serde_json::{Map, Value};

use crate::axes;

pub fn read(fields: &AnyDictionary) -> Result<Command, String> {
    let mut object = Map::new();
    for (key, value) in fields.iter_shared() {
        let wrong = || format!("\"{key}\" must be text, a number, a boolean or a Vector3");
        object.insert(key.to_string(), json(&value).ok_or_else(wrong)?);
    }
    Command::from_json(Value::Object(object).to_string().as_bytes()).map_err(|why| why.to_string())
}

fn json(value: &Variant) -> Option<Value> {
    Some(match value.get_type() {
        VariantType::STRING | VariantType::STRING_NAME => value.to_string().into(),
        VariantType::BOOL => value.booleanize().into(),
        VariantType::INT => value.try_to::<i64>().ok()?.into(),
        VariantType::FLOAT => {
            // GDScript's arithmetic readily gives 50.0 where a command wants 50.
            let number = value.try_to::<f64>().ok()?;
            if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
        }
        VariantType::VECTOR3 => axes::point(value.try_to().ok()?).to_vec().into(),
        _ => return None,
    })
}
