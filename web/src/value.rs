//! Reading JavaScript's values, with errors that name the argument.

use std::cell::RefCell;
use std::fmt::Display;

use js_sys::{Array, ArrayBuffer, Float64Array, Function, Object, Reflect};
use wasm_bindgen::convert::TryFromJsValue;
use wasm_bindgen::prelude::*;
use windrule::kurbo::Affine;
use windrule::peniko::Color;
use windrule::peniko::color::parse_color;

use crate::error::{Result, WindruleError, bad_argument};

/// An argument, or a part of one.
pub struct Value {
    js: JsValue,
    /// Such as `chart.plots[0].x`.
    name: String,
}

impl Value {
    pub fn new(name: impl Into<String>, js: JsValue) -> Self {
        Self { js, name: name.into() }
    }

    pub fn js(&self) -> &JsValue {
        &self.js
    }

    pub fn must_be(&self, expected: impl Display) -> WindruleError {
        bad_argument(format_args!("`{}` must be {expected}", self.name))
    }

    pub fn number(&self) -> Result<f64> {
        self.js.as_f64().ok_or_else(|| self.must_be("a number"))
    }

    pub fn count(&self) -> Result<u32> {
        let count = self.js.as_f64().filter(|&number| number == f64::from(number as u32));
        count.map(|count| count as u32).ok_or_else(|| self.must_be("a whole number below 2³²"))
    }

    pub fn boolean(&self) -> Result<bool> {
        self.js.as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub fn string(&self) -> Result<String> {
        self.js.as_string().ok_or_else(|| self.must_be("a string"))
    }

    pub fn color(&self) -> Result<Color> {
        let color = self.js.as_string().and_then(|text| parse_color(&text).ok());
        color.map(|color| color.to_alpha_color()).ok_or_else(|| self.must_be("a CSS colour"))
    }

    /// The choice that it names.
    pub fn one_of<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let given = self.js.as_string();
        let found = choices.iter().find(|(name, _)| given.as_deref() == Some(name));
        found.map(|&(_, choice)| choice).ok_or_else(|| {
            let names = Vec::from_iter(choices.iter().map(|(name, _)| format!("\"{name}\"")));
            self.must_be(format_args!("one of {}", names.join(", ")))
        })
    }

    /// The same among the library's own names.
    pub fn named<T: Copy>(&self, all: &[T], name: fn(T) -> &'static str) -> Result<T> {
        self.one_of(&Vec::from_iter(all.iter().map(|&choice| (name(choice), choice))))
    }

    pub fn items(&self) -> Result<Vec<Self>> {
        let array = self.js.dyn_ref::<Array>().ok_or_else(|| self.must_be("an array"))?;
        let item = |(index, js)| Self::new(format!("{}[{index}]", self.name), js);
        Ok(array.iter().enumerate().map(item).collect())
    }

    /// A typed array or a plain one, in which `null` is NaN.
    pub fn numbers(&self) -> Result<Vec<f64>> {
        let read = |js: JsValue| {
            let is_missing = js.is_null() || js.is_undefined();
            js.as_f64().or(is_missing.then_some(f64::NAN))
        };
        // This leaves out `DataView` and the arrays of `BigInt`.
        let holds_numbers = || {
            Reflect::has(&self.js, &"length".into()) == Ok(true)
                && Reflect::get_u32(&self.js, 0).ok().and_then(read).is_some()
        };
        let numbers = match self.js.dyn_ref::<Array>() {
            Some(array) => array.iter().map(read).collect(),
            None => (ArrayBuffer::is_view(&self.js) && holds_numbers())
                .then(|| Float64Array::new(&self.js).to_vec()),
        };
        numbers.ok_or_else(|| self.must_be("an array of numbers"))
    }

    pub fn tuple<const N: usize>(&self) -> Result<[f64; N]> {
        let numbers = self.numbers().ok().and_then(|numbers| numbers.try_into().ok());
        numbers.ok_or_else(|| self.must_be(format_args!("an array of {N} numbers")))
    }

    pub fn transform(&self) -> Result<Affine> {
        self.tuple().map(Affine::new)
    }

    /// What one of the package's objects wraps, if that is a `T`.
    pub fn handle<T: TryFromJsValue>(&self) -> Option<T> {
        let clone: Function =
            Reflect::get(&self.js, &"cloneHandle".into()).ok()?.dyn_into().ok()?;
        T::try_from_js_value(clone.call0(&self.js).ok()?).ok()
    }

    /// Reads an object with `read`, and refuses any key that this did not ask for.
    pub fn fields<T>(&self, read: impl FnOnce(&Fields) -> Result<T>) -> Result<T> {
        let object = self.js.dyn_ref::<Object>().filter(|object| !Array::is_array(object));
        let object = object.ok_or_else(|| self.must_be("an object"))?;
        let fields = Fields { object: self, asked: RefCell::default() };
        let result = read(&fields)?;
        let asked = fields.asked.borrow().clone();
        let mut keys = Object::keys(object).into_iter().filter_map(|key| key.as_string());
        match keys.find(|key| !asked.contains(&key.as_str()) && fields.peek(key).is_some()) {
            Some(key) => Err(bad_argument(format_args!(
                "`{}` cannot have `{key}`; it takes {}",
                self.name,
                asked.join(", ")
            ))),
            None => Ok(result),
        }
    }
}

pub struct Fields<'a> {
    object: &'a Value,
    asked: RefCell<Vec<&'static str>>,
}

impl Fields<'_> {
    pub fn get(&self, key: &'static str) -> Option<Value> {
        self.asked.borrow_mut().push(key);
        self.peek(key)
    }

    pub fn required(&self, key: &'static str) -> Result<Value> {
        self.get(key)
            .ok_or_else(|| bad_argument(format_args!("`{}` needs `{key}`", self.object.name)))
    }

    pub fn optional<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&Value) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).as_ref().map(read).transpose()
    }

    pub fn has(&self, key: &str) -> bool {
        self.peek(key).is_some()
    }

    /// Begins to apply fields to one of the library's builders.
    pub fn refine<B>(&self, builder: B) -> Refining<'_, B> {
        Refining { fields: self, builder: Ok(builder) }
    }

    fn peek(&self, key: &str) -> Option<Value> {
        let js = Reflect::get(&self.object.js, &key.into()).ok().filter(|js| !js.is_undefined())?;
        Some(Value::new(format!("{}.{key}", self.object.name), js))
    }
}

pub struct Refining<'a, B> {
    fields: &'a Fields<'a>,
    builder: Result<B>,
}

impl<B> Refining<'_, B> {
    /// Calls `set` with the field, if it is there.
    pub fn with<T>(
        self,
        key: &'static str,
        read: impl FnOnce(&Value) -> Result<T>,
        set: impl FnOnce(B, T) -> B,
    ) -> Self {
        let builder = self.builder.and_then(|builder| match self.fields.optional(key, read)? {
            Some(value) => Ok(set(builder, value)),
            None => Ok(builder),
        });
        Self { builder, ..self }
    }

    pub fn finish(self) -> Result<B> {
        self.builder
    }
}

/// An object for JavaScript.
pub fn object<const N: usize>(fields: [(&str, JsValue); N]) -> JsValue {
    let entries = fields.map(|(key, value)| Array::of2(&key.into(), &value));
    Object::from_entries(&Array::from_iter(entries)).map_or_else(|error| error, JsValue::from)
}

pub fn strings(items: impl IntoIterator<Item = impl Display>) -> JsValue {
    Array::from_iter(items.into_iter().map(|item| JsValue::from(item.to_string()))).into()
}
