import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaigns", "0002_release_1_1"),
        ("characters", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="emblem",
            field=models.CharField(
                blank=True,
                choices=[
                    ("guard", "Guard"),
                    ("knight", "Knight"),
                    ("priest", "Priest"),
                    ("mage", "Mage"),
                    ("witch", "Witch"),
                    ("peasant", "Peasant"),
                    ("noble", "Noble"),
                    ("merchant", "Merchant"),
                    ("cook", "Cook"),
                    ("clerk", "Clerk"),
                    ("bandit", "Bandit"),
                    ("beast", "Beast"),
                    ("rat", "Rat"),
                    ("bird", "Bird"),
                    ("undead", "Undead"),
                    ("ghost", "Ghost"),
                    ("demon", "Demon"),
                    ("monster", "Monster"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="character",
            name="face",
            field=models.PositiveIntegerField(default=0, validators=[django.core.validators.MaxValueValidator(999999)]),
        ),
        migrations.AddField(
            model_name="character",
            name="grudge",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="character",
            name="is_offered",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="character",
            name="keepsake",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="character",
            name="quirk",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="item",
            name="is_hidden",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="character",
            name="description",
            field=models.CharField(blank=True, max_length=5000),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(("is_hidden", False), ("carrier", None), _connector="OR"),
                name="hidden_item_is_in_stash",
            ),
        ),
    ]
