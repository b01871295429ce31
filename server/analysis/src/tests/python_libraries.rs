//! Python's models, env vars and schedules.

use expect_test::{Expect, expect};

use super::django::site;
use super::fixture::{Fixture, or_unknown};

fn check(fixture: &Fixture, expected: Expect) {
    let app = fixture.app();
    let models = app.models.iter().map(|it| {
        let fields = it.fields.iter().map(|it| {
            let mark = if it.optional == Some(true) { "?" } else { "" };
            format!("{}:{}{mark}", it.name, it.r#type.as_deref().unwrap_or("-"))
        });
        let fields = fields.chain(it.partial.then(|| "…".to_owned())).collect::<Vec<_>>();
        format!("{} {} {}", it.name, or_unknown(it.table.as_ref()), fields.join(" "))
    });
    let env = app.env.iter().map(|it| format!("{} required: {}", it.name, or_unknown(it.required)));
    let jobs = app
        .jobs
        .iter()
        .map(|it| format!("{} {} {}", it.name, it.file, or_unknown(it.schedule.as_ref())));
    let doubts = app.partial.iter().map(|it| format!("{}: {}", it.file, it.reason));
    fixture.check(models.chain(env).chain(jobs).chain(doubts), &expected);
}

#[test]
fn django_models_inherit_fields_and_get_their_labels() {
    let files = r#"
        #- tea/apps.py
        class Config:
            label = "brew"
        #- tea/models/models.py
        from django.contrib.auth.models import AbstractUser
        from django.db import models
        class Stamped(models.Model):
            made = models.DateField(null=True)
            class Meta:
                abstract = True
        class Tea(Stamped):
            pot = models.ForeignKey("Pot", on_delete=models.CASCADE)
            objects = models.Manager()
        class Green(Tea):
            class Meta:
                proxy = True
        class User(AbstractUser):
            class Meta:
                db_table = "people"
        class Kind(models.TextChoices):
            A = "a"
        "#;
    check(
        &site("", files),
        expect![[r#"
        Tea brew_tea id:- made:DateField? pot:ForeignKey
        User people …"#]],
    );
}

#[test]
fn tables_of_sqlalchemy_flask_and_sqlmodel() {
    let files = r#"
        #- shop/tables.py
        import sqlalchemy as sa
        from flask_sqlalchemy import SQLAlchemy
        from pydantic import BaseModel
        from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column
        from sqlmodel import Field, SQLModel
        class Base(DeclarativeBase):
            id: Mapped[int] = mapped_column(primary_key=True)
        class Tea(Base):
            __tablename__ = "teas"
            note: Mapped[str | None]
        db = SQLAlchemy()
        Model = db.Model
        class TeaPot(Model):
            size = db.Column(db.Integer, nullable=False)
        class CupBase(SQLModel):
            name: str = Field(max_length=9)
        class Cup(CupBase, table=True):
            pass
        class Order(BaseModel):
            count: int
        links = sa.Table("tea_links", Base.metadata, sa.Column("tea", sa.String(9)))
        #- migrations/first.py
        from sqlalchemy import Column, Table
        old = Table("old", None, Column("a"))
        "#;
    check(
        &site("", files),
        expect![[r#"
        Cup cup name:str
        Tea teas id:int note:str?
        TeaPot tea_pot size:Integer
        links tea_links tea:String?"#]],
    );
}

#[test]
fn env_vars_of_os_and_of_each_library() {
    let files = r#"
        #- shop/base.py
        import os
        import environ
        from decouple import config
        env = environ.Env(IN_SCHEME=(bool, False))
        NAME = "BY_CONSTANT"
        A = os.environ["NEEDED"]
        B = os.getenv(NAME) or env("IN_SCHEME") or config("DECOUPLED", default=1)
        C = env("CAST", int)
        os.environ["WRITTEN"] = "1"
        def flag(name, default="no"):
            return os.getenv(name, default) == "yes"
        #- shop/other.py
        from .base import env, flag
        D = flag("BY_HELPER") or env.bool("IMPORTED", False) or print("NO_VARIABLE")
        #- shop/config.py
        from pydantic import BaseModel, Field
        from pydantic_settings import BaseSettings, SettingsConfigDict
        class Store(BaseModel):
            host: str = "here"
        class Common(BaseSettings):
            key: str = Field(...)
        class Settings(Common):
            model_config = SettingsConfigDict(env_prefix="shop_", env_nested_delimiter="__")
            port: int = Field(80, alias="PORT")
            store: Store
        "#;
    check(
        &site("", files),
        expect![[r#"
        BY_CONSTANT required: false
        BY_HELPER required: false
        CAST required: true
        DECOUPLED required: false
        IMPORTED required: false
        IN_SCHEME required: false
        NEEDED required: true
        PORT required: false
        SHOP_KEY required: true
        SHOP_STORE__HOST required: false"#]],
    );
}

#[test]
fn celery_schedules() {
    let settings = "from celery.schedules import crontab
CELERY_BEAT_SCHEDULE = {'night': {'task': 'tea.tasks.brew', 'schedule': crontab(hour=3, minute='*/5')}}";
    let files = r#"
        #- tea/tasks.py
        from datetime import timedelta
        from celery import Celery
        from plugins import more
        app = Celery()
        app.conf.beat_schedule = {"often": {"task": "x", "schedule": timedelta(minutes=5)}, **more}
        def set_up(sender):
            sender.add_periodic_task(10, brew.s(), name="added")
        "#;
    check(
        &site(settings, files),
        expect![[r#"
        added tea/tasks.py every 10 seconds
        night tea/tasks.py */5 3 * * *
        often tea/tasks.py every 5 minutes
        tea/tasks.py: not all of Celery's schedules could be determined"#]],
    );
}
