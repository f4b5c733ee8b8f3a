import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_release_1_1"),
        ("characters", "0002_release_1_1"),
        ("play", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Lexicon",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("volume", models.PositiveIntegerField()),
                ("is_for_gm", models.BooleanField()),
                ("words", models.TextField(blank=True)),
            ],
        ),
        migrations.AddField(
            model_name="death",
            name="asker",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="characters.character",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="by_seat",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="campaigns.seat",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="by_user",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="confided_to",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="entry",
            name="identities",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="entry",
            name="players_search_text",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="mission",
            name="has_unlogged_work",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="session",
            name="recap",
            field=models.TextField(
                blank=True, default="", validators=[django.core.validators.MaxLengthValidator(30000)]
            ),
        ),
        migrations.AddField(
            model_name="session",
            name="recap_slide",
            field=models.PositiveSmallIntegerField(default=0, editable=False),
        ),
        migrations.AlterField(
            model_name="plan",
            name="cast",
            field=models.JSONField(blank=True),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("by_seat__isnull", False)), fields=["by_seat"], name="entries_by_a_seat"
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("by_user__isnull", False)), fields=["by_user"], name="entries_by_a_user"
            ),
        ),
        migrations.AddField(
            model_name="lexicon",
            name="campaign",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="campaigns.campaign"
            ),
        ),
        migrations.AddConstraint(
            model_name="lexicon",
            constraint=models.UniqueConstraint(fields=("campaign", "is_for_gm", "volume"), name="one_lexicon_each"),
        ),
    ]
